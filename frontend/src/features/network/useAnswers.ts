import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { api, unwrap, type Schemas } from "../../api/client";
import { atNetwork, type Pair } from "../../api/networks";
import { valuesOf, type Question } from "../query/question";

export type Answer = Schemas["Answer"];

/** An answer travels with its question, so that it is never drawn under another. */
export interface Answered {
  question: Question;
  answer: Answer;
}

/** The last answer stays up until the next. `arcs` are those that are drawn. */
export function useAnswered(
  id: string,
  arcs: Pair[],
  question: Question,
): UseQueryResult<Answered> {
  const evidence = Object.fromEntries(valuesOf(question, "observed"));
  const body = { arcs, evidence, do: Object.fromEntries(valuesOf(question, "set")) };
  return useQuery({
    queryKey: ["network answer", id, arcs, [...question]],
    async queryFn({ signal }) {
      const call = api.POST("/api/networks/{network_id}/query", { ...atNetwork(id), body, signal });
      return { question, answer: await unwrap(call) };
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
  });
}
