import { useMemo } from "react";

import type { Run, Snapshot } from "../../api/runs";
import { toArcs, type GraphArc } from "../../components/graph/arcs";
import type { Structure } from "../../components/graph/overlay";

export function useReference({ reference }: Run): Structure | null {
  return useMemo(
    () => (reference ? { variables: reference.variables, arcs: toArcs(reference.arcs) } : null),
    [reference],
  );
}

/** A snapshot's arcs by name, or without one the result's. Equal arcs keep their identity. */
export function useArcs({ variables, result }: Run, snapshot: Snapshot | undefined): GraphArc[] {
  const pairs = snapshot?.arcs.map((arc) => arc.map((column) => variables[column])) ?? result?.arcs;
  const key = JSON.stringify(pairs ?? []);
  return useMemo(() => toArcs(JSON.parse(key) as string[][]), [key]);
}
