import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "./client";

export type Dataset = Schemas["DatasetDetail"];

export function useDataset(id: string): UseQueryResult<Dataset> {
  return useQuery({
    queryKey: ["datasets", id],
    queryFn: () =>
      unwrap(api.GET("/api/datasets/{dataset_id}", { params: { path: { dataset_id: id } } })),
  });
}
