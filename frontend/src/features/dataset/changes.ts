import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";

import { api, ApiError, unwrap } from "../../api/client";
import { at, type Dataset } from "../../api/datasets";

export type Change<Input> = UseMutationResult<Dataset, Error, Input>;

/** Every change answers with the whole dataset. The caller shows a refusal. */
export function useDatasetChange<Input>(
  id: string,
  send: (input: Input) => Promise<Dataset>,
): Change<Input> {
  const client = useQueryClient();
  return useMutation({
    meta: { inline: true },
    scope: { id: "dataset" },
    mutationFn: send,
    async onSuccess(dataset) {
      await client.cancelQueries({ queryKey: ["datasets", dataset.id] });
      client.setQueryData(["datasets", dataset.id], dataset);
      void client.invalidateQueries({ queryKey: ["runs"] });
    },
    async onError(error) {
      // A change that was cancelled late may have been saved.
      const stale = error instanceof ApiError ? error.status === 409 : error.name === "AbortError";
      if (stale) await client.invalidateQueries({ queryKey: ["datasets", id] });
    },
  });
}

export function useRename(id: string): Change<string> {
  return useDatasetChange(id, (name) =>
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
