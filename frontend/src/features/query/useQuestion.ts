import { useMemo } from "react";

import { changeUrl, useUrlState } from "../../components/useUrlState";
import { readQuestion, writeQuestion, type Question, type Variable } from "./question";

export function useQuestion(variables: readonly Variable[]): [Question, (next: Question) => void] {
  const [evidence] = useUrlState("evidence");
  const [set] = useUrlState("do");
  const question = useMemo(
    () => readQuestion({ evidence, do: set }, variables),
    [evidence, set, variables],
  );
  return [question, (next) => changeUrl({ ...writeQuestion(next) })];
}
