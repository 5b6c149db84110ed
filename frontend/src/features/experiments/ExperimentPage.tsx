import { ActionIcon, Alert, Anchor, Button, SimpleGrid, Stack, Tabs, Text } from "@mantine/core";
import { IconPlayerPlayFilled, IconPlayerStopFilled, IconTrash } from "@tabler/icons-react";
import { lazy, Suspense, type ReactElement } from "react";
import { Link, useParams } from "react-router";

import { isLive, titleOf, useMetrics } from "../../api/runs";
import { confirmDelete } from "../../components/confirmDelete";
import { EmptyState } from "../../components/EmptyState";
import { plural } from "../../components/format";
import { Loaded, Waiting } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { StatusBadge } from "../../components/StatusBadge";
import { useUrlChoice, useUrlState } from "../../components/useUrlState";
import { wordBudget } from "./draft";
import { ProgressBar } from "./ProgressBar";
import { useDeleteExperiment, useExperiment, useSteer, type Experiment } from "./queries";
import { RunGrid } from "./RunGrid";
import { SelectionBar } from "./SelectionBar";
import { TablesTab } from "./TablesTab";
import { TestsTab } from "./TestsTab";
import { useSelection, type TabProps } from "./useSelection";

// Only these two need the chart library, which the grid should not wait for.
const PlotsTab = lazy(async () => ({ default: (await import("./PlotsTab")).PlotsTab }));
const PaperTab = lazy(async () => ({ default: (await import("./PaperTab")).PaperTab }));

const TABS = {
  grid: { title: "Grid", Tab: ({ selection }: TabProps) => <RunGrid cells={selection.cells} /> },
  plots: { title: "Plots", Tab: PlotsTab },
  tables: { title: "Tables", Tab: TablesTab },
  tests: { title: "Tests", Tab: TestsTab },
  paper: { title: "Beside the paper", Tab: PaperTab },
};

export function ExperimentPage(): ReactElement {
  const { id = "" } = useParams();
  const [target, base] = [useUrlState("target")[0], useUrlState("base")[0]].map((text) =>
    text && Number.isFinite(Number(text)) ? Number(text) : undefined,
  );
  return (
    <Loaded query={useExperiment(id, { target, base })}>
      {(experiment) => <ExperimentView key={id} experiment={experiment} />}
    </Loaded>
  );
}

function ExperimentView({ experiment }: { experiment: Experiment }): ReactElement {
  const { design, cells, series, errors } = experiment;
  const names = [
    "grid",
    "plots",
    "tables",
    "tests",
    ...(experiment.sample ? (["paper"] as const) : []),
  ] as const;
  const [tab, setTab] = useUrlChoice("tab", names);
  const selection = useSelection(experiment);
  const { Tab } = TABS[tab];
  const facts = [
    `${plural(cells.length, "cell")} × ${plural(design.repeats ?? 0, "repeat")}`,
    `${titleOf(useMetrics().data, design.metric ?? "")} metric`,
    wordBudget(design),
    `seeds from ${design.seed}`,
  ];
  return (
    <Page
      title={experiment.name}
      trail={[
        { label: "Experiments", to: "/experiments" },
        { label: experiment.dataset_name, to: `/datasets/${experiment.dataset_id}` },
      ]}
      badge={<StatusBadge status={experiment.progress.status} />}
      subtitle={facts.filter(Boolean).join(" · ")}
      actions={<Actions experiment={experiment} />}
    >
      <SimpleGrid cols={{ base: 1, xs: series.length }} spacing="lg" verticalSpacing="xs">
        {series.map((member) => (
          <div key={member.id}>
            {series.length > 1 &&
              (member.id === experiment.id ? (
                <Text size="sm" fw={600} aria-current="page">
                  {member.sample?.title}
                </Text>
              ) : (
                <Anchor
                  size="sm"
                  display="block"
                  component={Link}
                  to={`/experiments/${member.id}?tab=${tab}`}
                >
                  {member.sample?.title}
                </Anchor>
              ))}
            <ProgressBar experiment={member} />
          </div>
        ))}
      </SimpleGrid>
      {errors.length > 0 && (
        <Alert color="red" title="Some runs failed, and are left out of the figures">
          {errors.join(" ")} Continue tries them again.
        </Alert>
      )}
      <Tabs value={tab} onChange={setTab}>
        <Tabs.List>
          {names.map((name) => (
            <Tabs.Tab key={name} value={name}>
              {TABS[name].title}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab} pt="md">
          <Stack>
            {tab !== "paper" && (
              <SelectionBar selection={selection} grouping={tab === "plots" || tab === "tests"} />
            )}
            {selection.cells.length > 0 || tab === "paper" ? (
              <Suspense key={tab} fallback={<Waiting />}>
                <Tab experiment={experiment} selection={selection} />
              </Suspense>
            ) : (
              <EmptyState title="No cell has all these values">
                Set one of them back to “All”.
              </EmptyState>
            )}
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function Actions({ experiment }: { experiment: Experiment }): ReactElement {
  const { id, name, series, progress } = experiment;
  const [stop, resume, remove] = [useSteer("stop"), useSteer("continue"), useDeleteExperiment()];
  const live = series.filter((member) => isLive(member.progress));
  const unfinished = series.filter((member) => member.progress.finished !== member.progress.total);
  return (
    <>
      {live.length > 0 ? (
        <Button
          leftSection={<IconPlayerStopFilled size={14} />}
          loading={stop.isPending}
          onClick={() => stop.mutate(live)}
        >
          Stop
        </Button>
      ) : (
        unfinished.length > 0 && (
          <Button
            leftSection={<IconPlayerPlayFilled size={14} />}
            loading={resume.isPending}
            onClick={() => resume.mutate(unfinished)}
          >
            Continue
          </Button>
        )
      )}
      <Button variant="default" component={Link} to={`/experiments/new?from=${id}`}>
        Vary it
      </Button>
      <ActionIcon
        variant="default"
        size={36}
        aria-label="Delete the experiment"
        loading={remove.isPending}
        onClick={() =>
          confirmDelete(`“${name}”`, `Its ${plural(progress.total, "run")} will go too.`, () =>
            remove.mutate(id),
          )
        }
      >
        <IconTrash size={17} />
      </ActionIcon>
    </>
  );
}
