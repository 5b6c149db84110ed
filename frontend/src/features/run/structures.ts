import { useMemo } from "react";

import type { Run, Snapshot } from "../../api/runs";
import { toArcs, type GraphArc } from "../../components/graph/arcs";
import type { Structure } from "../../components/graph/overlay";

export function structureFrom({ variables, arcs }: NonNullable<Run["reference"]>): Structure {
  return { variables, arcs: toArcs(arcs) };
}

export function useReference({ reference }: Pick<Run, "reference">): Structure | null {
  return useMemo(() => reference && structureFrom(reference), [reference]);
}

/** Null where the reference lacks variables: its score is then no yardstick for the run's. */
export function wholeReferenceScore({ reference, variables }: Run): number | null {
  return reference?.variables.length === variables.length ? reference.score : null;
}

/** A snapshot's arcs by name, or without one the result's. Equal arcs keep their identity. */
export function useArcs({ variables, result }: Run, snapshot: Snapshot | undefined): GraphArc[] {
  const pairs = snapshot?.arcs.map((arc) => arc.map((column) => variables[column])) ?? result?.arcs;
  const key = JSON.stringify(pairs ?? []);
  return useMemo(() => toArcs(JSON.parse(key) as string[][]), [key]);
}

const LONGEST_WAIT_SECONDS = 1;

/** Whether to lay out by this network: the first few, with a handful of arcs, would mislead. */
export function hasShape(snapshot: Snapshot | undefined): boolean {
  if (!snapshot) return false;
  const { arcs, ordering, seconds } = snapshot;
  return arcs.length >= ordering.length - 1 || seconds >= LONGEST_WAIT_SECONDS;
}
