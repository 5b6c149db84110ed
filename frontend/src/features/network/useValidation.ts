import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";

import { api, isGone, unwrap, type Schemas } from "../../api/client";
import { atNetwork } from "../../api/networks";
import { isLive } from "../../api/runs";

export type ValidationJob = Schemas["ValidationJob"] | null;

export function useValidation(id: string): UseQueryResult<ValidationJob> {
  return useQuery({
    queryKey: ["validation", id],
    queryFn: () => unwrap(api.GET("/api/networks/{network_id}/validation", atNetwork(id))),
    refetchInterval: ({ state }) =>
      state.data && isLive(state.data) && !isGone(state.error) ? 500 : false,
  });
}

export function useValidate(
  id: string,
): UseMutationResult<unknown, Error, Schemas["NewValidation"] | "stop"> {
  const client = useQueryClient();
  return useMutation({
    meta: { inline: true },
    mutationFn: (command) =>
      unwrap<unknown>(
        command === "stop"
          ? api.POST("/api/networks/{network_id}/validation/stop", atNetwork(id))
          : api.POST("/api/networks/{network_id}/validation", { ...atNetwork(id), body: command }),
      ),
    onSettled: () => client.invalidateQueries({ queryKey: ["validation", id] }),
  });
}
