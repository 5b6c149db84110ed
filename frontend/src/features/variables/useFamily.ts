import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";
import { atNetwork, type Network, type Pair } from "../../api/networks";
import type { Run } from "../../api/runs";

export type Family = Schemas["FamilyDetail"];

export const ROWS_PER_PAGE = 40;

interface Asked {
  variable: string;
  seen_only: boolean;
  limit: number;
  offset: number;
}

/** Where one network's families come from. */
export interface Families {
  key: unknown[];
  fetch: (asked: Asked) => Promise<Family>;
  /** A run shows plain frequencies, a stored network smooths them, and a file brings its own. */
  tables: "plain" | "smoothed" | "given";
}

export function runFamilies({ id, result }: Run): Families {
  return {
    // The score changes exactly when a running search has a new network.
    key: [id, result?.score],
    fetch: (query) =>
      unwrap(api.GET("/api/runs/{run_id}/family", { params: { path: { run_id: id }, query } })),
    tables: "plain",
  };
}

export function networkFamilies({ id, has_data }: Network, arcs: Pair[]): Families {
  return {
    key: [id, arcs],
    fetch: (asked) =>
      unwrap(
        api.POST("/api/networks/{network_id}/family", {
          ...atNetwork(id),
          body: { ...asked, arcs },
        }),
      ),
    tables: has_data ? "smoothed" : "given",
  };
}

export function useFamily(
  families: Families,
  variable: string,
  seenOnly: boolean,
  page: number,
): UseQueryResult<Family> {
  const asked = {
    variable,
    seen_only: seenOnly,
    limit: ROWS_PER_PAGE,
    offset: (page - 1) * ROWS_PER_PAGE,
  };
  return useQuery({
    queryKey: ["family", families.key, asked],
    queryFn: () => families.fetch(asked),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}
