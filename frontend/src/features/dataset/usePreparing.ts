import { useIsMutating } from "@tanstack/react-query";

import { api, unwrap } from "../../api/client";
import { at, type Dataset } from "../../api/datasets";
import type { Preparation } from "./choices";
import { useDatasetChange, type Change } from "./changes";
import { useImportProgress } from "./useImportProgress";

export interface PreparingProps {
  dataset: Dataset;
  change: Change<Preparation>;
}

/** Makes new versions of a dataset, and says how far the server has read. */
export function usePreparing({ id }: Dataset): {
  change: Change<Preparation>;
  share: number | null;
} {
  const { importId, share } = useImportProgress(useIsMutating() > 0);
  const change = useDatasetChange((body: Preparation) =>
    unwrap(
      api.POST("/api/datasets/{dataset_id}/preparations", {
        params: { ...at(id).params, query: { import_id: importId } },
        body,
      }),
    ),
  );
  return { change, share };
}
