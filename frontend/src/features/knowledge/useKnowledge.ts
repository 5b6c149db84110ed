import { useMutation, useQueryClient, type UseMutationResult } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { at, fetchDataset, type Dataset } from "../../api/datasets";
import { useStartRun, type Run } from "../../api/runs";
import { useDatasetChange, type Change } from "../dataset/changes";
import { sameSettings } from "../run/repeat";
import type { Knowledge } from "./knowledge";

export type Edit = (knowledge: Knowledge) => Knowledge;

function save(id: string, body: Knowledge): Promise<Dataset> {
  return unwrap(api.PUT("/api/datasets/{dataset_id}/knowledge", { ...at(id), body }));
}

/** Edits run in turn, each on the answer to the last, so quick ones don't undo each other. */
export function useKnowledgeEdit(id: string): Change<Edit | File> {
  const client = useQueryClient();
  return useDatasetChange(async (edit: Edit | File) => {
    if (edit instanceof File) return save(id, await parse(edit));
    return save(id, edit(client.getQueryData<Dataset>(["datasets", id])?.knowledge ?? {}));
  }, true);
}

async function parse(file: File): Promise<Knowledge> {
  try {
    return JSON.parse(await file.text()) as Knowledge;
  } catch (cause) {
    throw new Error(`'${file.name}' is not JSON. ${(cause as Error).message}.`, { cause });
  }
}

/** Runs again with the edit and, unless that is refused, keeps it for the dataset's later runs. */
export function useRunWith(run: Run): UseMutationResult<unknown, Error, Edit> {
  const start = useStartRun(true, run.id);
  const client = useQueryClient();
  return useMutation({
    async mutationFn(edit) {
      const knowledge = edit(run.settings.knowledge ?? {});
      await start.mutateAsync({ ...sameSettings(run), knowledge });
      const { id, knowledge: stored } = await fetchDataset(run.dataset_id);
      const dataset = await save(id, edit(stored)).catch((cause: Error) => {
        throw new Error(`This run obeys it, but the dataset can't keep it. ${cause.message}`);
      });
      client.setQueryData(["datasets", id], dataset);
    },
  });
}
