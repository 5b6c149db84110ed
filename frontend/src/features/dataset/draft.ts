/** The column editor's fields, and the choices that they stand for. */

import type { Column } from "../../api/datasets";
import { parseCuts, type ColumnChoices, type GapPolicy } from "./choices";

export interface Draft {
  kind: Column["kind"];
  binning: "frequency" | "width" | "own";
  bins: number | string;
  cuts: string;
  decimal: Column["decimal"];
  markers: string[];
  gaps: GapPolicy;
  mergeSpellings: boolean;
  maxStates: number | string;
}

export function draftOf(column: Column, choices: ColumnChoices, verbatim: boolean): Draft {
  return {
    kind: column.kind,
    binning: choices.cuts?.length ? "own" : (choices.binning ?? "frequency"),
    bins: choices.bins ?? 3,
    cuts: column.cuts.join(", "),
    decimal: column.decimal,
    markers: choices.gap_markers ?? column.gap_markers,
    gaps: column.gap_policy,
    mergeSpellings: choices.merge_spellings ?? !verbatim,
    maxStates: choices.max_states ?? "",
  };
}

/** Only what the user touched becomes a choice: the rest stays for the import to decide. */
export function changeOf(start: Draft, draft: Draft): ColumnChoices {
  const touched = (...fields: (keyof Draft)[]): boolean =>
    fields.some((field) => JSON.stringify(start[field]) !== JSON.stringify(draft[field]));
  const own = draft.kind === "number" && draft.binning === "own";
  return {
    ...(touched("kind") && { kind: draft.kind }),
    ...(touched("kind", "binning", "cuts") && { cuts: own ? (parseCuts(draft.cuts) ?? []) : [] }),
    ...(touched("binning") && draft.binning !== "own" && { binning: draft.binning }),
    ...(touched("bins") && { bins: Number(draft.bins) || 3 }),
    ...(touched("decimal") && { decimal: draft.decimal }),
    ...(touched("markers") && { gap_markers: draft.markers }),
    ...(touched("gaps") && { gaps: draft.gaps }),
    ...(touched("mergeSpellings") && { merge_spellings: draft.mergeSpellings }),
    ...(touched("maxStates") && { max_states: Number(draft.maxStates) || null }),
  };
}
