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
import { structureFrom } from "../run/structures";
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

function ofRun(run: Run): Omit<Entry, "place" | "title"> {
  const { id, variables, result, reference, digest, scoring } = run;
  const comparison = result?.comparison;
  return {
    id,
    link: `/runs/${id}`,
    run,
    variables,
    arcs: result && toArcs(result.arcs),
    score: result?.score ?? null,
    scale: { digest, formula: scoring },
    reference:
      reference && comparison
        ? { title: reference.name, network: structureFrom(reference), comparison }
        : null,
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
      ...ofRun(run),
      place,
      title: `${letter(place)}: ${name(run)}`,
    }));
  }, [runs, algorithms]);
  return { pending, errors, entries, snapshots };
}
