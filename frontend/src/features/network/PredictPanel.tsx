import { Button, Group, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { TbDownload } from "react-icons/tb";

import type { Predictions } from "../../api/networks";
import { DataTable, DENSE } from "../../components/DataTable";
import { download } from "../../components/download";
import { FileDrop } from "../../components/FileDrop";
import { formatMeasure, formatNumber, formatPercent, plural } from "../../components/format";
import { nodeLabel } from "../../components/graph/labels";
import { ErrorAlert } from "../../components/Loaded";
import { Notes } from "../../components/Notes";
import type { Targeted } from "./WithTarget";

export function PredictPanel({ prediction: predict, variables, target }: Targeted): ReactElement {
  const measured = variables.some(({ name, states }) => name === target && states.length === 0);
  const { sent, variables: asked } = predict;
  const [file, own] = [asked?.file, asked?.target === target];
  const data = own && predict.data;
  const words = `${sent < 1 ? "Uploading" : "Predicting"} ${file?.name}…`;
  return (
    <Stack gap="sm">
      <FileDrop
        label="Rows to predict"
        title="Drop new rows here, or click to choose a file"
        hint="Columns may be in any order, absent or gappy."
        progress={predict.isPending && { words, share: sent }}
        onFile={(dropped) => predict.mutate({ file: dropped, target })}
      />
      <ErrorAlert error={own ? predict.error : null} />
      {data && file && (
        <Outcome
          predictions={data}
          fileName={file.name}
          word={measured ? formatMeasure : formatPercent}
        />
      )}
    </Stack>
  );
}

interface OutcomeProps {
  predictions: Predictions;
  fileName: string;
  word: (value: number) => string;
}

function Outcome(props: OutcomeProps): ReactElement {
  const { rows, columns, preview, notes, csv } = props.predictions;
  const name = `${props.fileName.replace(/\.\w+(\.gz)?$/, "")}-predicted.csv`;
  return (
    <>
      <Group justify="space-between" gap="xs">
        <Text size="sm" role="status">
          Predicted {plural(rows, "row")}.
          {preview.length < rows && ` Here are the first ${formatNumber(preview.length)}.`}
        </Text>
        <Button
          size="xs"
          leftSection={<TbDownload size={14} />}
          onClick={() => download(new Blob([csv], { type: "text/csv" }), name)}
        >
          Save as CSV
        </Button>
      </Group>
      <Notes notes={notes} />
      <DataTable
        label="Predictions"
        {...DENSE}
        fz="xs"
        wide
        rows={preview}
        columns={[
          { head: "Row", look: { c: "dimmed" }, cell: (_, row) => row + 1 },
          ...columns.map((column, place) => ({
            head: <span title={column}>{nodeLabel(column)}</span>,
            right: true,
            cell: ({ [place]: cell }: (typeof preview)[number]) =>
              typeof cell === "number" ? props.word(cell) : cell,
          })),
        ]}
      />
    </>
  );
}
