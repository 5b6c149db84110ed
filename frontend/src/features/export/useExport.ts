import {
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";
import { download } from "../../components/download";
import { fileNameIn } from "./fileName";

export type Format = Schemas["FormatDescription"];

export function useFormats(): UseQueryResult<Format[]> {
  return useQuery({
    queryKey: ["formats"],
    queryFn: async () => (await unwrap(api.GET("/api/formats"))).items,
    staleTime: Infinity,
  });
}

/** A network in some format, or without one the report. A threshold means the averaged network. */
interface Wanted {
  format?: string;
  threshold?: number;
}

/** Fetched rather than linked to, so that a refusal shows as a message and not as a file. */
export function useExport(runId: string): UseMutationResult<void, Error, Wanted> {
  return useMutation({
    async mutationFn(query) {
      const request = { params: { path: { run_id: runId }, query }, parseAs: "blob" } as const;
      const call = query.format
        ? api.GET("/api/runs/{run_id}/export", request)
        : api.GET("/api/runs/{run_id}/report", request);
      const content = await unwrap<Blob>(call);
      download(content, fileNameIn((await call).response.headers.get("Content-Disposition")));
    },
  });
}
