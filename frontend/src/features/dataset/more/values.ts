/** A column's values, and the variables that they may stand for. */

import type { Dataset } from "../../../api/datasets";
import { own } from "../choices";

export type Targets = Record<string, string[]>;

/** Also those that only occur in rows that are not kept. */
export function valuesOf(profile: Dataset["profile"], name: string | null): string[] {
  const column = profile.columns.find((each) => each.name === name);
  const counted = column && (own(profile.where_values, column.name) ?? column.states);
  return (counted ?? []).map((state) => state.name).filter((value) => value !== "(other)");
}

function targetsBy(values: string[], find: (value: string) => string[]): Targets {
  const found = values.map((value) => [value, find(value)] as const);
  return Object.fromEntries(found.filter(([, variables]) => variables.length > 0));
}

/** For values that name a variable, or several: `Mek`, `mek+pkc`. */
export function targetsByName(values: string[], variables: string[]): Targets {
  return targetsBy(values, (value) => {
    const names = [value, ...value.split(/[,;+]/)].map((name) => name.trim().toLowerCase());
    return variables.filter((variable) => names.includes(variable.toLowerCase()));
  });
}

/** For values that count the columns from 1. */
export function targetsByNumber(values: string[], columns: string[], variables: string[]): Targets {
  return targetsBy(values, (value) =>
    variables.filter((variable) => String(columns.indexOf(variable) + 1) === value),
  );
}
