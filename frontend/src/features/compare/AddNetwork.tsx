import { NativeSelect } from "@mantine/core";
import { useMutation, useQueries } from "@tanstack/react-query";
import type { ReactElement } from "react";

import { storeNetwork, useNetworkList, type NetworkSummary } from "../../api/networks";
import { confidenceQuery } from "../confidence/useConfidence";
import type { Entry } from "./entries";

const THRESHOLD = 0.5;
const MOST_LISTED = 100;

interface AddNetworkProps {
  entries: readonly Entry[];
  onAdd: (parameter: "runs" | "networks", id: string) => void;
}

/** Offers the stored networks, those of the same datasets first, and each run's averaged one. */
export function AddNetwork({ entries, onAdd }: AddNetworkProps): ReactElement {
  const runs = entries.filter(({ run }) => run);
  const bootstraps = useQueries({ queries: runs.map(({ id }) => confidenceQuery(id)) });
  const measured = runs.filter((_, place) => bootstraps[place]?.data?.progress.finished);
  const average = useMutation({
    mutationFn: (run_id: string) => storeNetwork({ run_id, threshold: THRESHOLD }),
    onSuccess: ({ id }) => onAdd("networks", id),
  });
  const idOf = ({ origin, run_id, id }: NetworkSummary): string =>
    (origin === "run" && run_id) || id;
  const related = ({ dataset_id }: NetworkSummary): number =>
    Number(entries.some(({ datasetId }) => datasetId === dataset_id));
  const stored = (useNetworkList({ limit: MOST_LISTED }).data?.items ?? [])
    .filter((network) => !entries.some(({ id }) => id === idOf(network)))
    .sort((a, b) => related(b) - related(a));

  function add(value: string): void {
    const network = stored.find(({ id }) => id === value);
    if (network) onAdd(network.origin === "run" ? "runs" : "networks", idOf(network));
    else average.mutate(value);
  }

  return (
    <NativeSelect
      aria-label="Add a network"
      w={260}
      value=""
      disabled={average.isPending}
      onChange={(event) => add(event.currentTarget.value)}
      data={[
        { value: "", label: "Add a network…", disabled: true },
        ...measured.map(({ id, title }) => ({
          value: id,
          label: `${title}, averaged at ${100 * THRESHOLD}%`,
        })),
        ...stored.map(({ id, name }) => ({ value: id, label: name })),
      ]}
    />
  );
}
