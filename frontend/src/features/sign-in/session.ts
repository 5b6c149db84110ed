import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";

export function useSession(): UseQueryResult<Schemas["SessionState"]> {
  return useQuery({
    queryKey: ["session"],
    queryFn: () => unwrap(api.GET("/api/session")),
    staleTime: 60_000,
  });
}

export function useSignIn(): UseMutationResult<unknown, Error, string> {
  const client = useQueryClient();
  return useMutation({
    meta: { inline: true },
    mutationFn: (token) => unwrap(api.POST("/api/session", { body: { token } })),
    onSuccess: () => client.invalidateQueries(),
  });
}

export function useSignOut(): UseMutationResult<unknown, Error, void> {
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/session")),
    // A fresh page holds none of the data that was seen while signed in.
    onSuccess: () => location.assign("/"),
  });
}
