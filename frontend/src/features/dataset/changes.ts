import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { at, type Dataset } from "../../api/datasets";

export type Change<Input> = UseMutationResult<Dataset, Error, Input>;

/** Every change answers with the whole dataset. With `inline`, the caller shows a refusal. */
export function useDatasetChange<Input>(
  send: (input: Input) => Promise<Dataset>,
  inline = false,
): Change<Input> {
  const client = useQueryClient();
  return useMutation({
    meta: { inline },
    scope: { id: "dataset" },
    mutationFn: send,
    async onSuccess(dataset) {
      await client.cancelQueries({ queryKey: ["datasets", dataset.id] });
      client.setQueryData(["datasets", dataset.id], dataset);
      void client.invalidateQueries({ queryKey: ["runs"] });
    },
  });
}

export function useRename(id: string): Change<string> {
  return useDatasetChange((name) =>
    unwrap(api.PATCH("/api/datasets/{dataset_id}", { ...at(id), body: { name } })),
  );
}

export function useDeleteDataset(id: string, leave: () => unknown): () => void {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/datasets/{dataset_id}", at(id))),
    async onSuccess() {
      // Not removed from the cache: the page outlives `leave` by a render, and would ask again.
      await client.invalidateQueries({ refetchType: "none" });
      await leave();
    },
  }).mutate;
}
