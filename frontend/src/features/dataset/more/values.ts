/** A column's values, and the variables that they may stand for. */

import type { Column, Dataset } from "../../../api/datasets";
import { own } from "../choices";

export type Targets = Record<string, string[]>;

/** As the file has them, also those that only occur in rows that are not kept. */
export function valuesOf(profile: Dataset["profile"], name: string | null): string[] {
  const column = profile.columns.find((each) => each.name === name);
  if (!column) return [];
  const counted = own(profile.where_values, column.name);
  if (counted) return counted.map((value) => value.name);
  if (column.kind !== "category" && column.use !== "interventions") return wholeNumbers(column);
  const labels = Object.entries(column.labels ?? {});
  return column.states
    .filter((state) => state.name !== "(other)")
    .flatMap((state) => {
      const values = labels.filter(([, label]) => label === state.name).map(([value]) => value);
      return values.length > 0 ? values : [state.name];
    });
}

/** Such as years: those of a histogram that has a step per whole number. */
function wholeNumbers({ histogram }: Column): string[] {
  if (!histogram || histogram.low !== histogram.least - 0.5) return [];
  return histogram.rows.flatMap((rows, step) => (rows > 0 ? [String(histogram.least + step)] : []));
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
