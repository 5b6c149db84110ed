import {
  Alert,
  Button,
  CloseButton,
  Group,
  Loader,
  SegmentedControl,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useState, type ReactElement } from "react";

import { formatNumber } from "../../components/format";
import { ErrorAlert, Loaded } from "../../components/Loaded";
import { useUrlChoice, useUrlState } from "../../components/useUrlState";
import type { RunTabProps } from "../run/tabs";
import { arranged, parseEvidence, shift, toggled } from "./evidence";
import { Marginal } from "./Marginal";
import classes from "./Query.module.css";
import { useAnswer, type Answer } from "./useAnswer";

const BATCH = 60;
const FEW_SAMPLES = 400;
const ORDERS = [
  { value: "name", label: "By name" },
  { value: "change", label: "By change" },
];

export function QueryTab({ run, selected }: RunTabProps): ReactElement {
  const states = run.result?.states ?? {};
  const [text, setText] = useUrlState("evidence");
  const [order, setOrder] = useUrlChoice("order", ["name", "change"]);
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(BATCH);
  const evidence = parseEvidence(text, states);
  const priors = useAnswer(run, new Map());
  const posteriors = useAnswer(run, evidence);
  const answer = posteriors.error ? undefined : posteriors.data;
  const toggle = (variable: string, state: string): void =>
    setText(toggled(evidence, variable, state));

  return (
    <Loaded query={priors}>
      {({ marginals }) => {
        const names = arranged(run.variables, search, selected, (name) =>
          order === "change" ? shift(marginals[name], answer?.marginals[name]) : 0,
        );
        return (
          <Stack gap="xs">
            <Stack gap="xs" className={classes.given}>
              <Group gap={6} mih={26} role="group" aria-label="Evidence">
                <Text size="sm" c={evidence.size ? undefined : "dimmed"}>
                  {evidence.size ? "Given" : "Click the states that you have observed."}
                </Text>
                {[...evidence].map(([variable, state]) => (
                  <span key={variable} className={classes.fact}>
                    {variable} = {state}
                    <CloseButton
                      size="xs"
                      aria-label={`Take back ${variable}`}
                      onClick={() => toggle(variable, state)}
                    />
                  </span>
                ))}
                {evidence.size > 1 && (
                  <Button size="compact-xs" variant="subtle" onClick={() => setText(null)}>
                    Clear all
                  </Button>
                )}
                {posteriors.isFetching && <Loader size="xs" role="status" aria-label="Computing" />}
              </Group>
              <ErrorAlert error={posteriors.error} />
              {answer?.approximate && <Approximate answer={answer} />}
            </Stack>
            <Group gap="xs" wrap="nowrap">
              <TextInput
                size="xs"
                flex={1}
                aria-label="Filter the variables"
                placeholder="Filter the variables"
                leftSection={<IconSearch size={14} />}
                value={search}
                onChange={(event) => setSearch(event.currentTarget.value)}
              />
              <SegmentedControl
                size="xs"
                aria-label="Order"
                data={ORDERS}
                value={order}
                onChange={setOrder}
              />
            </Group>
            <Text size="xs" c="dimmed">
              The thin bar is the prior, without any evidence. Observing a state is not the same as
              bringing it about.
            </Text>
            <div className={classes.cards} aria-busy={posteriors.isFetching}>
              {names.slice(0, limit).map((name) => (
                <Marginal
                  key={name}
                  variable={name}
                  states={states[name] ?? []}
                  prior={marginals[name] ?? {}}
                  posterior={answer?.marginals[name]}
                  observed={evidence.get(name)}
                  selected={name === selected}
                  onToggle={(state) => toggle(name, state)}
                />
              ))}
            </div>
            {names.length === 0 && <Text size="sm">No variable has that in its name.</Text>}
            {names.length > limit && (
              <Button variant="default" size="xs" onClick={() => setLimit(limit + BATCH)}>
                Show more of the other {formatNumber(names.length - limit)}
              </Button>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Approximate({ answer }: { answer: Answer }): ReactElement {
  const samples = answer.effective_samples ?? 0;
  return (
    <Alert color="yellow" title="Approximate" p="xs">
      This network is too dense for exact inference, so these figures come from sampling, worth{" "}
      {formatNumber(samples)} independent cases.
      {samples < FEW_SAMPLES && " That is too few to rely on: take back some of the evidence."}
    </Alert>
  );
}
