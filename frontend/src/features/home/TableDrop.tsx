import { Button, Group, Stack, ThemeIcon } from "@mantine/core";
import { useState, type ReactElement, type ReactNode } from "react";
import { TbTableImport } from "react-icons/tb";

import type { Schemas } from "../../api/client";
import { SmallButton } from "../../components/buttons";
import { DataTable } from "../../components/DataTable";
import { FileDrop } from "../../components/FileDrop";
import { Flag } from "../../components/inputs";
import { ErrorAlert } from "../../components/Loaded";
import { Panel } from "../../components/Panel";
import { withTable, type Preparation } from "../dataset/choices";
import { FileSettings } from "../dataset/FileSettings";
import { randomName } from "../dataset/useImportProgress";
import classes from "./HomePage.module.css";
import { useOutline, type Attempt, type TableUpload } from "./useTableUpload";

const NETWORK_FILE = /\.(bif|xmlbif|bifxml|net|xdsl|dne|dsc|dot|gml|graphml|antecede)(\.gz)?$/i;
// The server's limit, known here so that such a file is not sent only to be refused.
const LARGEST_MB = 500;

interface TableDropProps {
  upload: TableUpload;
  onNetwork: (file: File) => void;
}

export function TableDrop({ upload, onNetwork }: TableDropProps): ReactElement {
  const { mutation, sent, read, cancel } = upload;
  const [refusal, setRefusal] = useState<Error | null>(null);
  const share = sent < 1 ? sent : read;
  const words = `${sent < 1 ? "Uploading" : "Reading"} ${mutation.variables?.file.name}…`;

  function take(file?: File): void {
    mutation.reset();
    setRefusal(null);
    if (!file) setRefusal(new Error("Drop one file at a time."));
    else if (NETWORK_FILE.test(file.name)) onNetwork(file);
    else if (file.size <= LARGEST_MB * 2 ** 20) mutation.mutate({ file, uploadId: randomName() });
    else setRefusal(new Error(`'${file.name}' is larger than the limit of ${LARGEST_MB} MB.`));
  }

  return (
    <Stack gap="xs">
      <FileDrop
        className={classes.drop}
        label="Upload a table"
        title="Drop a table here, or click to choose one"
        hint={`CSV, Excel, SPSS, Stata, SAS, Parquet or ARFF, up to ${LARGEST_MB} MB.`}
        icon={
          <ThemeIcon variant="light" size={44} radius="xl" mb={4}>
            <TbTableImport size={24} />
          </ThemeIcon>
        }
        progress={mutation.isPending && { words, share }}
        onFile={take}
        onReject={() => take()}
      />
      {mutation.isPending && (
        <SmallButton ml="auto" onClick={cancel}>
          Cancel
        </SmallButton>
      )}
      <ErrorAlert error={refusal ?? mutation.error} />
    </Stack>
  );
}

const ROWS_SHOWN = 8;

interface RefusedUploadProps {
  attempt: Attempt;
  busy: boolean;
  onTry: (attempt: Attempt) => void;
}

/** Other ways to read a file that the import refused. */
export function RefusedUpload({ attempt, busy, onTry }: RefusedUploadProps): ReactNode {
  const [preparation, setPreparation] = useState<Preparation>({});
  const [last, setLast] = useState<Schemas["FileProfile"]>();
  // Once the server has let the file go, the choices stay, and trying sends it again.
  const file = useOutline(attempt.uploadId, preparation).data ?? last;
  if (!file || (file.sheet === null && file.encoding === null)) return null;

  function choose(choice: Preparation): void {
    setLast(file);
    setPreparation(withTable(preparation, choice));
  }

  return (
    <Panel title="Read it another way" description={attempt.file.name}>
      <Stack>
        <FileSettings file={file} preparation={preparation} choose={choose} />
        {file.top.length > 0 && <TopRows file={file} />}
        <Group justify="space-between">
          <Flag
            label="Keep every row and column as it is"
            value={preparation.verbatim ?? false}
            onChange={(verbatim) => choose({ verbatim })}
          />
          <Button loading={busy} onClick={() => onTry({ ...attempt, preparation })}>
            Read the file
          </Button>
        </Group>
      </Stack>
    </Panel>
  );
}

function TopRows({ file: { top, header_row } }: { file: Schemas["FileProfile"] }): ReactElement {
  const places = [...Array(Math.max(...top.map(({ length }) => length))).keys()];
  return (
    <DataTable
      label="First rows"
      wide
      withColumnBorders
      fz="xs"
      rows={top.slice(0, Math.max(ROWS_SHOWN, header_row + 3))}
      rowLook={(_, place) => ({ fw: place + 1 === header_row ? 700 : undefined })}
      columns={[
        { look: { c: "dimmed", w: 1 }, cell: (_, place) => place + 1 },
        ...places.map((place) => ({ cell: (cells: string[]) => cells[place] })),
      ]}
    />
  );
}
