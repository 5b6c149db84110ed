import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { api, isGone, unwrap, type Schemas } from "../../api/client";
import { isLive } from "../../api/runs";
import { upload } from "../../api/upload";
import { formatTime } from "../../components/format";
import type { XAxis } from "../search/axes";

export type Experiment = Schemas["ExperimentDetail"];
export type ExperimentSummary = Schemas["ExperimentSummary"];
export type NewExperiment = Schemas["NewExperiment"];
export type Cell = Schemas["CellResult"];
export type Study = Schemas["StudyDescription"];

type Listed<Item> = { items: Item[]; total: number };

export const PAGE_SIZE = 25;
const REFRESH = 1500;

const path = (id: string): { path: { experiment_id: string } } => ({ path: { experiment_id: id } });

function refreshWhileLive(experiments: ExperimentSummary[] = []): number | false {
  return experiments.some(({ progress }) => isLive(progress)) && REFRESH;
}

/** Changes whenever a run finishes, so what is computed from the runs follows them. */
function finishedRuns(experiments: ExperimentSummary[]): number {
  return experiments.reduce((sum, { progress }) => sum + (progress.finished ?? 0), 0);
}

export function useExperiments(page: number): UseQueryResult<Listed<ExperimentSummary>> {
  const query = { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  return useQuery({
    queryKey: ["experiments", "list", page],
    queryFn: () => unwrap(api.GET("/api/experiments", { params: { query } })),
    refetchInterval: ({ state }) => refreshWhileLive(state.data?.items),
    placeholderData: keepPreviousData,
  });
}

export function useExperiment(
  id: string | null,
  query: { target?: number; base?: number } = {},
): UseQueryResult<Experiment> {
  return useQuery({
    queryKey: ["experiments", id, query],
    queryFn: () =>
      unwrap(api.GET("/api/experiments/{experiment_id}", { params: { ...path(id ?? ""), query } })),
    enabled: id !== null,
    refetchInterval: ({ state }) => !isGone(state.error) && refreshWhileLive(state.data?.series),
    placeholderData: (previous) => (previous?.id === id ? previous : undefined),
  });
}

export function useTests(
  experiment: Experiment,
  cells: number[],
  by: string | null,
): UseQueryResult<Schemas["GroupTests"]> {
  const query = { cell: cells.length < experiment.cells.length ? cells : undefined, by };
  return useQuery({
    queryKey: ["experiment-tests", experiment.id, query, finishedRuns([experiment])],
    queryFn: () =>
      unwrap(
        api.GET("/api/experiments/{experiment_id}/tests", {
          params: { ...path(experiment.id), query },
        }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function useCurves(
  experiment: Experiment,
  cell: number[],
  axis: XAxis,
): UseQueryResult<Listed<Schemas["CellCurve"]>> {
  const params = { ...path(experiment.id), query: { cell, axis } };
  return useQuery({
    queryKey: ["experiment-curves", params, finishedRuns([experiment])],
    queryFn: () => unwrap(api.GET("/api/experiments/{experiment_id}/curves", { params })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function useFindings({ id, series }: Experiment): UseQueryResult<Schemas["Findings"]> {
  return useQuery({
    queryKey: ["experiment-findings", id, finishedRuns(series)],
    queryFn: () =>
      unwrap(api.GET("/api/experiments/{experiment_id}/findings", { params: path(id) })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function useSize(body: NewExperiment): UseQueryResult<Schemas["ExperimentSize"]> {
  return useQuery({
    queryKey: ["experiment-size", body],
    queryFn: () => unwrap(api.POST("/api/experiments/size", { body })),
    placeholderData: keepPreviousData,
  });
}

export function useDatasetChoices(): UseQueryResult<{ value: string; label: string }[]> {
  return useQuery({
    queryKey: ["datasets", "choices"],
    async queryFn() {
      const { items } = await unwrap(
        api.GET("/api/datasets", { params: { query: { limit: 500 } } }),
      );
      return items.map(({ id, name, created_at }) => {
        const twin = items.some((other) => other.name === name && other.id !== id);
        return { value: id, label: twin ? `${name} (${formatTime(created_at)})` : name };
      });
    },
  });
}

export function useStudies(): UseQueryResult<Study[]> {
  return useQuery({
    queryKey: ["studies"],
    queryFn: async () => (await unwrap(api.GET("/api/studies"))).items,
    staleTime: Infinity,
  });
}

export function useStartExperiment(): UseMutationResult<ExperimentSummary, Error, NewExperiment> {
  const navigate = useNavigate();
  return useMutation({
    meta: { inline: true },
    mutationFn: (body) => unwrap(api.POST("/api/experiments", { body })),
    onSuccess: ({ id }) => navigate(`/experiments/${id}`),
  });
}

export function useStartStudy(
  name: string,
): UseMutationResult<Listed<ExperimentSummary>, Error, Record<string, string | File>> {
  const navigate = useNavigate();
  return useMutation({
    meta: { inline: true },
    mutationFn: (fields) =>
      upload<Listed<ExperimentSummary>>(`/api/studies/${name}`, fields, () => undefined),
    onSuccess: ({ items }) => navigate(`/experiments/${items[0]?.id}`),
  });
}

/** Stops or continues several experiments, since those of one study go together. */
export function useSteer(
  action: "stop" | "continue",
): UseMutationResult<void, Error, ExperimentSummary[]> {
  const client = useQueryClient();
  return useMutation({
    async mutationFn(experiments) {
      for (const { id } of experiments) {
        await unwrap(api.POST(`/api/experiments/{experiment_id}/${action}`, { params: path(id) }));
      }
    },
    onSettled: () => client.invalidateQueries({ queryKey: ["experiments"] }),
  });
}

export function useDeleteExperiment(): UseMutationResult<unknown, Error, string> {
  const client = useQueryClient();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (id) =>
      unwrap(api.DELETE("/api/experiments/{experiment_id}", { params: path(id) })),
    async onSuccess() {
      await navigate("/experiments");
      await client.invalidateQueries({ queryKey: ["experiments", "list"] });
    },
  });
}
