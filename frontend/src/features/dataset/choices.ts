/** Edits to a preparation. None changes its argument. */

import type { Schemas } from "../../api/client";
import type { Column, Note } from "../../api/datasets";

export type Preparation = Schemas["Preparation"];
export type ColumnChoices = Schemas["ColumnChoices"];
export type GapPolicy = Column["gap_policy"];

export const GAP_POLICIES: Record<GapPolicy, string> = {
  state: "Keep as a state",
  drop: "Drop those rows",
  fill: "Fill with the commonest state",
};

const DECIDE_THE_NAMES = ["sheet", "encoding", "separator", "header_row"];

export function choicesOf({ columns = {} }: Preparation, name: string): ColumnChoices {
  return (Object.hasOwn(columns, name) && columns[name]) || {};
}

/** With null, the import decides about the column again. */
export function withColumn(
  preparation: Preparation,
  name: string,
  change: ColumnChoices | null,
): Preparation {
  const others = Object.entries(preparation.columns ?? {}).filter(([key]) => key !== name);
  const own = change && { [name]: { ...choicesOf(preparation, name), ...change } };
  return { ...preparation, columns: { ...Object.fromEntries(others), ...own } };
}

/** Reading the file another way can rename the columns, so the choices about them go. */
export function withTable(preparation: Preparation, change: Preparation): Preparation {
  const renames = DECIDE_THE_NAMES.some((field) => field in change);
  return {
    ...preparation,
    ...(renames && { columns: {} }),
    ...("sheet" in change && { header_row: null }),
    ...change,
  };
}

/** One policy for every column, also those that had their own. */
export function withGapPolicy(preparation: Preparation, gaps: GapPolicy): Preparation {
  const columns = Object.entries(preparation.columns ?? {}).map(
    ([name, choices]) => [name, { ...choices, gaps: null }] as const,
  );
  return { ...preparation, gaps, columns: Object.fromEntries(columns) };
}

export function withRemedy(preparation: Preparation, note: Note, label: string): Preparation {
  const change = note.remedies.find((remedy) => remedy.label === label)?.change ?? {};
  return note.column === null
    ? withTable(preparation, change)
    : withColumn(preparation, note.column, change);
}

export interface SharedRemedy {
  label: string;
  notes: Note[];
}

/** The offer to read `?` and the like as gaps, where several columns make it. */
export function markerRemedy(notes: readonly Note[]): SharedRemedy | null {
  const offers = notes.filter(({ remedies }) => remedies[0]?.change["gap_markers"]);
  const label = offers[0]?.remedies[0]?.label;
  return label && offers.length > 1 ? { label, notes: offers } : null;
}

/** Numbers separated by commas, semicolons or spaces; null if anything else is there. */
export function parseCuts(text: string): number[] | null {
  const parts = text.replaceAll("−", "-").split(/[\s,;]+/);
  const cuts = parts.filter(Boolean).map(Number);
  return cuts.length > 0 && cuts.every(Number.isFinite) ? cuts.sort((a, b) => a - b) : null;
}

/** What sets a version apart from the one before it. */
export function describeChange(before: Preparation | undefined, after: Preparation): string {
  if (!before) return "As imported";
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  const fields = (Object.keys(after) as (keyof Preparation)[])
    .filter((field) => field !== "columns" && differs(before[field], after[field]))
    .map((field) => field.replaceAll("_", " "));
  const names = Object.keys({ ...before.columns, ...after.columns }).filter((name) =>
    differs(choicesOf(before, name), choicesOf(after, name)),
  );
  const changed = [...fields, ...names];
  const more = changed.length > 3 ? ` and ${changed.length - 3} more` : "";
  return `Changed ${changed.slice(0, 3).join(", ")}${more}`;
}
