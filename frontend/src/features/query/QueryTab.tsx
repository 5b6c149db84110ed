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
  const { states, measurements } = run.result ?? {};
  const variables = useMemo(
    () => [
      ...Object.entries(states ?? {}).map(([name, own]) => ({
        name,
        states: own,
        takesNumbers: false,
      })),
      ...(measurements ?? []).map((name) => ({ name, states: [], takesNumbers: true })),
    ],
    [states, measurements],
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
            The thin bar is the prior, without any evidence. These answers use plain frequencies.
            The Network page smooths them, and can also set a variable.
          </Text>
          <AnswerCards
            {...{ variables, question, onAsk, selected, busy }}
            mode="observed"
            answerOf={(name) => ({
              prior: marginals[name] ?? {},
              posterior: answer?.marginals[name],
              unsupported: answer?.unsupported.includes(name),
            })}
          />
        </Stack>
      )}
    </Loaded>
  );
}
