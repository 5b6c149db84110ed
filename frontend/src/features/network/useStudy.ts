import { useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import type { Network, Pair } from "../../api/networks";
import { useUrlChoice, useUrlState } from "../../components/useUrlState";
import { NO_QUESTION, type Mode, type Question, type Variable } from "../query/question";
import { useQuestion } from "../query/useQuestion";
import { answerQuery, useAnswered, type Answered } from "./useAnswers";
import { useEditing, type Editing } from "./useEditing";

/** The two ends of the arc in hand, which need not exist yet. */
export interface Ends {
  from: string | null;
  to: string | null;
}

/** What the graph and the panels of the Network page share. All but `ends` is in the address. */
export interface Study {
  network: Network;
  /** As drawn. Requests name them: they may be unsaved, or a running search may have moved on. */
  arcs: Pair[];
  names: string[];
  variables: Variable[];
  selected: string | null;
  onSelect: (variable: string | null) => void;
  target: string | null;
  onTarget: (variable: string | null) => void;
  mode: Mode;
  onMode: (mode: string) => void;
  question: Question;
  onAsk: (question: Question) => void;
  priors: UseQueryResult<Answered>;
  posteriors: UseQueryResult<Answered>;
  editing: Editing;
  ends: Ends;
  onEnds: (ends: Ends) => void;
}

export function useStudy(network: Network): Study {
  const variables = useMemo(
    () =>
      network.variables.map(({ name, states, takes_numbers }) => ({
        name,
        states,
        takesNumbers: takes_numbers,
      })),
    [network.variables],
  );
  const names = useMemo(() => variables.map(({ name }) => name), [variables]);
  const known = (name?: string | null): string | null =>
    names.find((each) => each === name) ?? null;
  const [selected, onSelect] = useUrlState("variable");
  const [target, onTarget] = useUrlState("target");
  const [mode, onMode] = useUrlChoice("mode", ["observed", "set"]);
  const [question, write] = useQuestion(variables);
  const client = useQueryClient();
  const [ends, onEnds] = useState<Ends>({ from: null, to: null });
  const editing = useEditing(network, names);
  const arcs = editing.arcs ?? network.arcs;

  function onAsk(next: Question): void {
    // So that the server works while the page draws the click.
    void client.prefetchQuery({ ...answerQuery(network.id, arcs, next), retry: false });
    write(next);
  }

  return {
    ...{ network, arcs, names, variables, onSelect, onTarget, mode, onMode, question, onAsk },
    ...{ editing, ends, onEnds },
    selected: known(selected),
    target: known(target) ?? known(network.target),
    priors: useAnswered(network.id, arcs, NO_QUESTION),
    posteriors: useAnswered(network.id, arcs, question),
  };
}
