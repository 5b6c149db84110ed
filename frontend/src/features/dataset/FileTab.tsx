import { NativeSelect, SimpleGrid, Stack, Switch, Table } from "@mantine/core";
import type { ReactElement } from "react";

import type { Dataset } from "../../api/datasets";
import { formatNumber, plural } from "../../components/format";
import { Panel } from "../../components/Panel";
import { withTable, type Preparation } from "./choices";
import type { PreparingProps } from "./usePreparing";

const SEPARATORS = { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space" };
const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Western (Windows-1252)",
  "mac-roman": "Western (Mac)",
  cp850: "Western (DOS)",
  cp1250: "Central European",
  cp1257: "Baltic",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp874: "Thai",
  cp932: "Japanese (Shift JIS)",
  cp949: "Korean",
  gb18030: "Chinese (simplified)",
  big5: "Chinese (traditional)",
};

export function FileTab({ dataset, change }: PreparingProps): ReactElement {
  const { preparation, profile } = dataset;
  const { sheets, sheet, encoding, separator, header_row, top } = profile.file;
  const choose = (choice: Preparation): void => change.mutate(withTable(preparation, choice));
  const headers = top.flatMap((cells, place): [string, string][] =>
    cells.some(Boolean)
      ? [[String(place + 1), `Row ${place + 1}: ${cells.filter(Boolean).join(", ").slice(0, 36)}`]]
      : [],
  );
  return (
    <Stack>
      <Panel title="How the file is read" description="Changing these resets the columns' choices.">
        <SimpleGrid cols={{ base: 1, sm: 3 }} mb="md">
          {sheet !== null && (
            <Setting
              label="Sheet"
              options={sheets.map((name) => [name, name])}
              chosen={preparation.sheet}
              found={sheet}
              onChange={(value) => choose({ sheet: value })}
            />
          )}
          <Setting
            label="Header row"
            options={[...headers, ["0", "None: number the columns"]]}
            chosen={preparation.header_row?.toString()}
            found={String(header_row)}
            onChange={(value) => choose({ header_row: value === null ? null : Number(value) })}
          />
          {separator !== null && (
            <Setting
              label="Separator"
              options={Object.entries(SEPARATORS)}
              chosen={preparation.separator}
              found={separator}
              onChange={(value) => choose({ separator: value })}
            />
          )}
          {encoding !== null && (
            <Setting
              label="Encoding"
              options={Object.entries(ENCODINGS)}
              chosen={preparation.encoding}
              found={encoding}
              onChange={(value) => choose({ encoding: value })}
            />
          )}
        </SimpleGrid>
        <Switch
          label="Keep all rows"
          description="Otherwise empty rows, units, repeated headers, totals and footnotes are skipped."
          checked={Boolean(preparation.keep_all_rows || preparation.verbatim)}
          disabled={preparation.verbatim}
          onChange={({ target }) => choose({ keep_all_rows: target.checked })}
        />
      </Panel>
      <Preview dataset={dataset} />
    </Stack>
  );
}

interface SettingProps {
  label: string;
  options: [value: string, label: string][];
  chosen: string | null | undefined;
  found: string;
  onChange: (value: string | null) => void;
}

function Setting({ label, options, chosen, found, onChange }: SettingProps): ReactElement {
  const labels = new Map(options);
  if (chosen != null && !labels.has(chosen)) labels.set(chosen, chosen);
  const automatic = chosen == null ? `Automatic (${labels.get(found) ?? found})` : "Automatic";
  return (
    <NativeSelect
      label={label}
      data={[["", automatic], ...labels].map(([value = "", text]) => ({
        value,
        label: text ?? "",
      }))}
      value={chosen ?? ""}
      onChange={({ target }) => onChange(target.value || null)}
    />
  );
}

function Preview({ dataset: { profile } }: { dataset: Dataset }): ReactElement {
  const columns = profile.columns.slice(0, profile.preview[0]?.length);
  const some =
    columns.length < profile.columns.length
      ? ` and ${columns.length} of ${plural(profile.columns.length, "column")}`
      : "";
  const colours = columns.map(({ role }) => (role === "left_out" ? "dimmed" : undefined));
  return (
    <Panel
      title="Preview"
      description={`The first ${formatNumber(profile.preview.length)} of ${plural(profile.file_rows, "row")}${some}, as the file has them. Grey columns are left out.`}
    >
      <Table.ScrollContainer type="native" minWidth={0} tabIndex={0} role="group" aria-label="Rows">
        <Table striped style={{ whiteSpace: "nowrap" }}>
          <Table.Thead>
            <Table.Tr>
              {columns.map(({ name }, place) => (
                <Table.Th key={name} c={colours[place]}>
                  {name}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {profile.preview.map((cells, row) => (
              <Table.Tr key={row}>
                {cells.map((cell, place) => (
                  <Table.Td key={place} c={colours[place]}>
                    {cell}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Panel>
  );
}
