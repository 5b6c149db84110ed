import { Button } from "@mantine/core";
import type { ReactElement } from "react";
import { Link } from "react-router";

import { useAlgorithms, useMetrics } from "../../api/runs";
import { EmptyState } from "../../components/EmptyState";
import { ErrorAlert, Waiting } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { useUrlState } from "../../components/useUrlState";
import { Builder } from "./Builder";
import { firstDraft } from "./draft";
import { useDatasetChoices, useExperiment } from "./queries";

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
  const [datasets, algorithms, metrics, from] = [
    useDatasetChoices(),
    useAlgorithms(),
    useMetrics(),
    useExperiment(fromId),
  ];
  // A list left from an earlier visit may lack the dataset that the address names.
  if (
    !datasets.data ||
    !datasets.isFetchedAfterMount ||
    !algorithms.data ||
    !metrics.data ||
    (fromId && !from.data)
  ) {
    const error = datasets.error ?? algorithms.error ?? metrics.error ?? from.error;
    return error ? <ErrorAlert error={error} /> : <Waiting />;
  }
  const dataset = datasets.data.find(({ value }) => value === wanted) ?? datasets.data[0];
  if (!dataset) {
    const home = (
      <Button component={Link} to="/" variant="default">
        Go to Home
      </Button>
    );
    return (
      <EmptyState title="An experiment needs a dataset" action={home}>
        Upload a table or pick an example first.
      </EmptyState>
    );
  }
  return (
    <Builder
      initial={firstDraft(dataset.value, from.data)}
      datasets={datasets.data}
      algorithms={algorithms.data}
      metrics={metrics.data}
    />
  );
}
