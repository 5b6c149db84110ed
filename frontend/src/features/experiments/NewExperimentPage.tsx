import type { ReactElement } from "react";

import { AUTO_METRIC, useAlgorithms, useMetrics } from "../../api/runs";
import { ErrorAlert, Waiting } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { useUrlState } from "../../components/useUrlState";
import { Builder } from "./Builder";
import { firstDraft, variedDraft } from "./draft";
import { useDatasetChoices, useExperiment, useNetworkChoices, type Choice } from "./queries";

export function NewExperimentPage(): ReactElement {
  return (
    <Page title="New experiment" trail={[{ label: "Experiments", to: "/experiments" }]}>
      <Content />
    </Page>
  );
}

function Content(): ReactElement {
  const [wanted] = useUrlState("dataset");
  const [fromId] = useUrlState("from");
  const [datasets, networks, algorithms, metrics, from] = [
    useDatasetChoices(wanted),
    useNetworkChoices(),
    useAlgorithms(),
    useMetrics(),
    useExperiment(fromId),
  ];
  // A list left from an earlier visit may lack the dataset that the address names.
  if (
    !datasets.data ||
    !datasets.isFetchedAfterMount ||
    !networks.data ||
    !algorithms.data ||
    !metrics.data ||
    (fromId && !from.data)
  ) {
    const error = [datasets, networks, algorithms, metrics, from].find(({ error }) => error)?.error;
    return error ? <ErrorAlert error={error} /> : <Waiting />;
  }
  const initial = from.data
    ? variedDraft(from.data)
    : firstDraft(wanted ?? datasets.data[0]?.value);
  const withChosen = (choices: Choice[], chosen: string[]): Choice[] => [
    ...choices,
    ...chosen
      .filter((key) => !choices.some(({ value }) => value === key))
      .map((key) => ({ value: key, label: from.data?.design.labels?.[key] ?? key })),
  ];
  return (
    <Builder
      initial={initial}
      datasets={withChosen(datasets.data, initial.datasets)}
      networks={withChosen(networks.data, initial.networks)}
      algorithms={algorithms.data}
      metrics={[AUTO_METRIC, ...metrics.data]}
      earlierKnowledge={from.data?.design.knowledge}
    />
  );
}
