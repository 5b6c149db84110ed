import { depths, type GraphArc } from "../../components/graph/arcs";

/** Column numbers, first to last. */
export type Ordering = readonly number[];

export function writeOrdering(ordering: Ordering): string {
  return ordering.join(".");
}

/** Null unless the text lists each of `count` columns once. */
export function readOrdering(text: string | null, count: number): Ordering | null {
  if (!text || !/^[\d.]+$/.test(text)) return null;
  const ordering = text.split(".").map(Number);
  const complete = ordering.length === count && new Set(ordering).size === count;
  return complete && ordering.every((column) => column < count) ? ordering : null;
}

export function moved(ordering: Ordering, column: number, place: number): Ordering {
  const others = ordering.filter((other) => other !== column);
  return others.toSpliced(Math.max(place, 0), 0, column);
}

export function shuffled(ordering: Ordering): Ordering {
  const keyed = ordering.map((column) => ({ column, key: Math.random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ column }) => column);
}

/** An ordering in which every parent comes before its children. */
export function orderingOf(variables: readonly string[], arcs: readonly GraphArc[]): Ordering {
  const depth = depths(variables, arcs);
  const depthOf = (column: number): number => depth.get(variables[column] ?? "") ?? 0;
  return [...variables.keys()].sort((a, b) => depthOf(a) - depthOf(b));
}
