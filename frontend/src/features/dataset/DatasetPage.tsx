import { Affix, Badge, Button, Group, Paper, Progress, Stack, Tabs, Text } from "@mantine/core";
import { useIsMutating } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { TbPlayerPlayFilled } from "react-icons/tb";
import { Link, useParams } from "react-router";

import { useDataset, type Dataset } from "../../api/datasets";
import { useLearn, useRunList } from "../../api/runs";
import { SmallButton } from "../../components/buttons";
import { plural } from "../../components/format";
import { Subject } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { Panel } from "../../components/Panel";
import { useUrlChoice } from "../../components/useUrlState";
import { countStatements } from "../knowledge/knowledge";
import { KnowledgeTab } from "../knowledge/KnowledgeTab";
import { Placed } from "../knowledge/Placed";
import { RunsTable } from "../runs/RunsTable";
import { ColumnsPanel } from "./ColumnsPanel";
import { DatasetMenu, Versions } from "./DatasetMenu";
import { FileTab } from "./FileTab";
import { ReferenceTab } from "./ReferenceTab";
import { RowsPanel } from "./RowsPanel";
import { usePreparing } from "./usePreparing";

const TAB_STYLES = {
  tab: { paddingInline: "clamp(4px, 1.3vw, 16px)" },
  tabSection: { marginLeft: 4 },
};

export function DatasetPage(): ReactElement {
  const { id = "" } = useParams();
  return <Subject query={useDataset(id)}>{(data) => <DatasetView dataset={data} />}</Subject>;
}

function summary({ rows, variables, profile, source, reference }: Dataset): string {
  const leftOut = profile.columns.filter(({ role, use }) => role === "left_out" && !use).length;
  return [
    plural(rows, "row"),
    profile.weights?.kind === "counts" && plural(profile.weights.cases, "case"),
    plural(variables.length, "variable"),
    leftOut > 0 && `${plural(leftOut, "column")} left out`,
    source && `sampled with seed ${source.seed}`,
    reference && `reference: ${reference.name}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function count(number: number | undefined, color = "gray"): ReactNode {
  return number ? (
    <Badge size="sm" color={color} px={6} miw="max-content" visibleFrom="xs">
      {number}
    </Badge>
  ) : null;
}

function DatasetView({ dataset }: { dataset: Dataset }): ReactElement {
  const [tab, setTab] = useUrlChoice("tab", ["columns", "file", "reference", "knowledge", "runs"]);
  const change = usePreparing(dataset);
  const start = useLearn();
  const saving = useIsMutating() > 0;
  const runs = useRunList({ dataset_id: dataset.id, limit: 1 }).data?.total;
  const unmatched = dataset.reference?.unmatched.length;
  const statements = countStatements(dataset.placed ?? dataset.knowledge);
  const actions = (
    <>
      <DatasetMenu dataset={dataset} />
      <Button variant="default" component={Link} to={`/datasets/${dataset.id}/new-run`}>
        Choose a search
      </Button>
      <Button
        leftSection={<TbPlayerPlayFilled size={14} />}
        loading={saving}
        onClick={() => start.mutate({ dataset_id: dataset.id, metric: "auto" })}
      >
        Learn network
      </Button>
    </>
  );
  return (
    <Page
      title={dataset.name}
      trail={[{ label: "Home", to: "/" }]}
      badge={<Versions dataset={dataset} change={change} />}
      subtitle={summary(dataset)}
      actions={actions}
    >
      <Tabs value={tab} onChange={setTab} keepMounted={false} styles={TAB_STYLES}>
        <Tabs.List mb="md">
          <Tabs.Tab value="columns">Columns</Tabs.Tab>
          <Tabs.Tab value="file">Preview</Tabs.Tab>
          <Tabs.Tab value="reference" rightSection={count(unmatched, "orange")}>
            Reference
          </Tabs.Tab>
          <Tabs.Tab value="knowledge" rightSection={count(statements)}>
            Knowledge
          </Tabs.Tab>
          <Tabs.Tab value="runs" rightSection={count(runs)}>
            Runs
          </Tabs.Tab>
        </Tabs.List>
        {/* Each change builds on the last version, so none may start while one is under way. */}
        <fieldset disabled={change.isPending} style={{ display: "contents" }}>
          <Tabs.Panel value="columns">
            <Stack>
              <Placed dataset={dataset} onOpen={() => setTab("knowledge")} />
              <RowsPanel dataset={dataset} change={change} />
              <ColumnsPanel dataset={dataset} change={change} />
            </Stack>
          </Tabs.Panel>
          <Tabs.Panel value="file">
            <FileTab dataset={dataset} change={change} />
          </Tabs.Panel>
        </fieldset>
        <Tabs.Panel value="reference">
          <ReferenceTab dataset={dataset} />
        </Tabs.Panel>
        <Tabs.Panel value="knowledge">
          <KnowledgeTab dataset={dataset} />
        </Tabs.Panel>
        <Tabs.Panel value="runs">
          <Panel title="Runs on this dataset">
            <RunsTable datasetId={dataset.id} />
          </Panel>
        </Tabs.Panel>
      </Tabs>
      {change.isPending && (
        <Affix position={{ bottom: 20, left: "calc(50% - 150px)" }} zIndex={300}>
          <Paper withBorder shadow="md" p="sm" w={300} role="status">
            <Group justify="space-between" mb={6}>
              <Text size="sm">Preparing the table…</Text>
              <SmallButton size="compact-xs" onClick={change.cancel}>
                Cancel
              </SmallButton>
            </Group>
            <Progress aria-label="Share read" value={100 * change.share} />
          </Paper>
        </Affix>
      )}
    </Page>
  );
}
