import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { notifications } from "@mantine/notifications";
import { useIsMutating } from "@tanstack/react-query";
import { useRef } from "react";

import { api, ApiError, unwrap } from "../../api/client";
import { at, type Dataset } from "../../api/datasets";
import { readsDifferently, withoutNames, type Preparation } from "./choices";
import { useDatasetChange } from "./changes";
import { useImportProgress } from "./useImportProgress";

export interface Preparing {
  /** Makes a new version, unless someone else has made one since this one was shown. */
  apply: (preparation: Preparation, onSuccess?: () => void) => void;
  cancel: () => void;
  isPending: boolean;
  /** How much of the file the server has read. */
  share: number | null;
}

export interface PreparingProps {
  dataset: Dataset;
  change: Preparing;
}

export function usePreparing(dataset: Dataset): Preparing {
  const { importId, share } = useImportProgress(useIsMutating() > 0);
  const aborter = useRef<AbortController>(null);
  const { mutate, isPending } = useDatasetChange(
    dataset.id,
    ({ body, based_on }: { body: Preparation; based_on: string }) =>
      unwrap(
        api.POST("/api/datasets/{dataset_id}/preparations", {
          params: { ...at(dataset.id).params, query: { import_id: importId, based_on } },
          body,
          signal: aborter.current?.signal,
        }),
      ),
  );

  function apply(body: Preparation, onSuccess?: () => void): void {
    function onError(error: Error): void {
      if (error.name === "AbortError") return;
      const bare = withoutNames(body);
      const refused = error instanceof ApiError && error.status === 422;
      if (refused && bare !== body && readsDifferently(dataset.preparation, body)) {
        offerReset(error, () => apply(bare, onSuccess));
      } else {
        notifications.show({ color: "red", message: error.message, autoClose: 12_000 });
      }
    }
    aborter.current = new AbortController();
    mutate({ body, based_on: dataset.preparation_id }, { onSuccess, onError });
  }

  return { apply, cancel: () => aborter.current?.abort(), isPending, share };
}

function offerReset(error: Error, onConfirm: () => void): void {
  modals.openConfirmModal({
    title: "Reset your choices about columns?",
    children: (
      <Text size="sm" style={{ overflowWrap: "anywhere" }}>
        The file can't be read this way with the choices that you made. {error.message} If you reset
        them, the Version button brings them back.
      </Text>
    ),
    labels: { confirm: "Reset and read", cancel: "Cancel" },
    onConfirm,
  });
}
