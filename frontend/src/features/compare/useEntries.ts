import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";

import { isGone } from "../../api/client";
import { useSnapshots } from "../../api/events";
import {
  runQuery,
  runTitle,
  titleOf,
  useAlgorithms,
  type Run,
  type Snapshot,
} from "../../api/runs";
import { toArcs } from "../../components/graph/arcs";
import { letter, type Entry } from "./entries";

interface Compared {
  pending: boolean;
  /** Why runs that the address names are not shown. */
  errors: Error[];
  entries: Entry[];
  /** By entry. */
  snapshots: (readonly Snapshot[])[];
}

function combine(queries: UseQueryResult<Run>[]): Omit<Compared, "entries" | "snapshots"> & {
  runs: Run[];
} {
  return {
    pending: queries.some(({ isPending }) => isPending),
    errors: queries.flatMap(({ error, data }) => (error && (isGone(error) || !data) ? error : [])),
    runs: queries.flatMap(({ error, data }) => (data && !isGone(error) ? data : [])),
  };
}

export function useEntries(ids: readonly string[]): Compared {
  const { runs, pending, errors } = useQueries({ queries: ids.map(runQuery), combine });
  const algorithms = useAlgorithms().data;
  const snapshots = useSnapshots(pending ? [] : runs.map(({ id }) => id), 500);
  const entries = useMemo(() => {
    const oneDataset = new Set(runs.map((run) => run.dataset_id)).size === 1;
    const name = (run: Run): string =>
      oneDataset ? run.name || titleOf(algorithms, run.algorithm) : runTitle(run, algorithms);
    return runs.map((run, place) => ({
      run,
      place,
      title: `${letter(place)}: ${name(run)}`,
      network: { variables: run.variables, arcs: toArcs(run.result?.arcs ?? []) },
      score: run.result?.score ?? null,
    }));
  }, [runs, algorithms]);
  return { pending, errors, entries, snapshots };
}
