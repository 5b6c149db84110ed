import { Stack, Text } from "@mantine/core";
import { useMemo, type ReactElement } from "react";

import { ErrorAlert, Loaded } from "../../components/Loaded";
import type { RunTabProps } from "../run/tabs";
import { AnswerCards } from "./AnswerCards";
import { Caveats } from "./Caveats";
import { Given } from "./Given";
import classes from "./Query.module.css";
import { NO_QUESTION } from "./question";
import { useAnswer } from "./useAnswer";
import { useQuestion } from "./useQuestion";

export function QueryTab({ run, selected }: RunTabProps): ReactElement {
  const states = run.result?.states;
  const variables = useMemo(
    () =>
      Object.entries(states ?? {}).map(([name, own]) => ({
        name,
        states: own,
        takesNumbers: false,
      })),
    [states],
  );
  const [question, onAsk] = useQuestion(variables);
  const priors = useAnswer(run, NO_QUESTION);
  const posteriors = useAnswer(run, question);
  const answer = posteriors.error ? undefined : posteriors.data;
  const busy = posteriors.isFetching;

  return (
    <Loaded query={priors}>
      {({ marginals }) => (
        <Stack gap="xs">
          <Stack gap="xs" className={classes.given}>
            <Given
              {...{ question, onAsk, busy }}
              whileEmpty="Click the states that you have observed."
            />
            <ErrorAlert error={posteriors.error} />
            {answer && <Caveats answer={answer} />}
          </Stack>
          <Text size="xs" c="dimmed">
            The thin bar is the prior, without any evidence. Observing a state is not the same as
            bringing it about.
          </Text>
          <AnswerCards
            {...{ variables, question, onAsk, selected, busy }}
            mode="observed"
            answerOf={(name) => ({
              prior: marginals[name] ?? {},
              posterior: answer?.marginals[name],
            })}
          />
        </Stack>
      )}
    </Loaded>
  );
}
