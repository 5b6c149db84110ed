import { Table, UnstyledButton } from "@mantine/core";
import { useState, type ComponentProps, type ReactElement, type ReactNode } from "react";
import { TbDownload } from "react-icons/tb";

import { SmallButton } from "../../components/buttons";
import { download } from "../../components/download";
import { usePaged } from "../../components/Pager";
import { Panel } from "../../components/Panel";
import { Hint, TextLink } from "../../components/text";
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

export function SaveButton(props: ComponentProps<typeof SmallButton>): ReactElement {
  return <SmallButton leftSection={<TbDownload size={14} />} {...props} />;
}

export function saveCsv(sheet: Sheet): void {
  download(new Blob([toCsv(sheet)], { type: "text/csv" }), `${sheet.title}.csv`);
}

function saveLatex(sheet: Sheet): void {
  download(new Blob([toLatex(sheet)], { type: "application/x-tex" }), `${sheet.title}.tex`);
}

export function SheetPanel(props: SheetPanelProps): ReactElement {
  const { sheet, links, whenEmpty, decorate, children } = props;
  const { title, note, headings, rows } = sheet;
  const [sorting, setSorting] = useState<Sorting | null>(null);
  const [shown, pager] = usePaged(sortedRows(sheet, sorting), PAGE_SIZE);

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
          <TextLink to={link} underline="hover">
            {text}
          </TextLink>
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
        <Hint size="sm" mt={-10} mb="sm">
          {note}
        </Hint>
      )}
      {children}
      {rows.length === 0 ? (
        <Hint size="sm">{whenEmpty}</Hint>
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
      {pager}
    </Panel>
  );
}

function look({ digits, published }: Heading): string {
  return [digits != null && classes.number, published && classes.published]
    .filter(Boolean)
    .join(" ");
}
