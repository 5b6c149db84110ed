import {
  keepPreviousData,
  useQuery,
  type FetchQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";
import { atNetwork, type Pair } from "../../api/networks";
import { valuesOf, type Question } from "../query/question";

export type Answer = Schemas["Answer"];

/** An answer travels with its question, so that it is never drawn under another. */
export interface Answered {
  question: Question;
  answer: Answer;
}

/** `arcs` are those that are drawn. */
export function answerQuery(
  id: string,
  arcs: Pair[],
  question: Question,
): FetchQueryOptions<Answered> {
  const [observed, set] = [valuesOf(question, "observed"), valuesOf(question, "set")];
  const body = { arcs, evidence: Object.fromEntries(observed), do: Object.fromEntries(set) };
  return {
    queryKey: ["network answer", id, arcs, observed, set],
    async queryFn({ signal }) {
      const call = api.POST("/api/networks/{network_id}/query", { ...atNetwork(id), body, signal });
      return { question, answer: await unwrap(call) };
    },
    structuralSharing: false,
    staleTime: Infinity,
  };
}

/** The last answer stays up until the next. */
export function useAnswered(
  id: string,
  arcs: Pair[],
  question: Question,
): UseQueryResult<Answered> {
  return useQuery({ ...answerQuery(id, arcs, question), placeholderData: keepPreviousData });
}
