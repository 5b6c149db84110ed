import { Anchor, Button, Pagination, Table, Text, UnstyledButton } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useState, type ReactElement, type ReactNode } from "react";
import { Link } from "react-router";

import { download } from "../../components/download";
import { Panel } from "../../components/Panel";
import { toLatex } from "./latex";
import { sortedRows, toCsv, wordEntry, type Heading, type Sheet, type Sorting } from "./sheet";
import classes from "./SheetPanel.module.css";

const PAGE_SIZE = 100;
const LONGEST_UNBROKEN = 28;

interface SheetPanelProps {
  sheet: Sheet;
  /** Where each row's first entry leads. */
  links?: (string | undefined)[];
  whenEmpty?: string;
  /** Draws a text entry in a way of its own, or returns nothing. */
  decorate?: (text: string, column: number) => ReactNode;
  /** Controls above the table. */
  children?: ReactNode;
}

export function SaveButton(props: {
  onClick: () => void;
  loading?: boolean;
  children: string;
}): ReactElement {
  return <Button size="xs" variant="default" leftSection={<IconDownload size={14} />} {...props} />;
}

export function saveCsv(sheet: Sheet): void {
  download(new Blob([toCsv(sheet)], { type: "text/csv" }), `${sheet.title}.csv`);
}

function saveLatex(sheet: Sheet): void {
  download(new Blob([toLatex(sheet)], { type: "application/x-tex" }), `${sheet.title}.tex`);
}

export function SheetPanel({
  sheet,
  links,
  whenEmpty,
  decorate,
  children,
}: SheetPanelProps): ReactElement {
  const { title, note, headings, rows } = sheet;
  const [sorting, setSorting] = useState<Sorting | null>(null);
  const [wantedPage, setPage] = useState(1);
  const pages = Math.ceil(rows.length / PAGE_SIZE);
  const page = Math.min(wantedPage, pages);
  const shown = sortedRows(sheet, sorting).slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);

  function sortBy(column: number): void {
    if (sorting?.column !== column) setSorting({ column, descending: true });
    else setSorting(sorting.descending ? { column, descending: false } : null);
  }

  function entry(row: number, heading: Heading, column: number): ReactElement {
    const text = wordEntry(rows[row]?.[column] ?? null, heading);
    const link = column === 0 && links?.[row];
    const breaking = text.length > LONGEST_UNBROKEN ? classes.long : classes.short;
    return (
      <td key={column} className={`${look(heading)} ${breaking}`}>
        {link ? (
          <Anchor component={Link} to={link} inherit>
            {text}
          </Anchor>
        ) : (
          (decorate?.(text, column) ?? text)
        )}
      </td>
    );
  }

  const saves = (
    <>
      <SaveButton onClick={() => saveCsv(sheet)}>CSV</SaveButton>
      <SaveButton onClick={() => saveLatex(sheet)}>LaTeX</SaveButton>
    </>
  );
  return (
    <Panel title={title} actions={rows.length > 0 && saves}>
      {note && (
        <Text c="dimmed" size="sm" mt={-10} mb="sm">
          {note}
        </Text>
      )}
      {children}
      {rows.length === 0 ? (
        <Text size="sm" c="dimmed">
          {whenEmpty}
        </Text>
      ) : (
        <div className={classes.scroller}>
          <Table aria-label={title} highlightOnHover>
            <Table.Thead>
              <Table.Tr>
                {headings.map((heading, column) => {
                  const direction =
                    sorting?.column === column && (sorting.descending ? "descending" : "ascending");
                  return (
                    <th key={column} className={look(heading)} aria-sort={direction || undefined}>
                      <UnstyledButton onClick={() => sortBy(column)} aria-label={heading.label}>
                        {heading.published ? "paper" : heading.label}
                        {direction && (direction === "descending" ? "\u00A0↓" : "\u00A0↑")}
                      </UnstyledButton>
                    </th>
                  );
                })}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {shown.map((row) => (
                <Table.Tr key={row}>
                  {headings.map((heading, column) => entry(row, heading, column))}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </div>
      )}
      {pages > 1 && (
        <Pagination
          mt="sm"
          size="sm"
          total={pages}
          value={page}
          onChange={setPage}
          withControls={false}
        />
      )}
    </Panel>
  );
}

function look({ digits, published }: Heading): string {
  return [digits != null && classes.number, published && classes.published]
    .filter(Boolean)
    .join(" ");
}
