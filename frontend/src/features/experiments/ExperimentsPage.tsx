import { Button, FileInput, Group, SimpleGrid, Stack, Table, Text } from "@mantine/core";
import { useState, type ReactElement } from "react";
import { TbPlus } from "react-icons/tb";
import { Link } from "react-router";

import { DataTable, type TableColumn } from "../../components/DataTable";
import { EmptyState } from "../../components/EmptyState";
import { formatTime } from "../../components/format";
import { ErrorAlert, Loaded } from "../../components/Loaded";
import { NumberField } from "../../components/NumberField";
import { Page } from "../../components/Page";
import { useUrlPage } from "../../components/Pager";
import { Panel } from "../../components/Panel";
import { StatusBadge } from "../../components/StatusBadge";
import { Hint, TextLink } from "../../components/text";
import { ProgressBar } from "./ProgressBar";
import {
  useExperiments,
  useStartStudy,
  useStudies,
  type ExperimentSummary,
  type Study,
} from "./queries";

const COLUMNS: TableColumn<ExperimentSummary>[] = [
  {
    head: "Name",
    cell: ({ id, name }) => (
      <TextLink to={`/experiments/${id}`} underline="hover">
        {name}
      </TextLink>
    ),
  },
  { head: "Dataset", cell: (each) => each.dataset_name },
  { head: "Status", cell: ({ progress }) => <StatusBadge status={progress.status} /> },
  { head: "Progress", look: { w: 220 }, cell: (each) => <ProgressBar experiment={each} /> },
  { head: "Started", cell: (each) => <Hint size="sm">{formatTime(each.created_at)}</Hint> },
];

export function ExperimentsPage(): ReactElement {
  const { range, pager } = useUrlPage();
  return (
    <Page
      title="Experiments"
      subtitle="One run of a random search proves nothing. Repeat searches under different options, and test what differs."
      actions={
        <Button component={Link} to="/experiments/new" leftSection={<TbPlus size={16} />}>
          New experiment
        </Button>
      }
    >
      <Loaded query={useStudies()}>
        {(studies) => (
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            {studies.map((study) => (
              <StudyCard key={study.name} study={study} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
      <Panel title="Your experiments">
        <Loaded query={useExperiments(range)}>
          {({ items, total }) =>
            total === 0 ? (
              <EmptyState title="No experiments yet">
                Rerun one of the papers above, or press “New experiment”.
              </EmptyState>
            ) : (
              <>
                <Table.ScrollContainer type="native" minWidth={720}>
                  <DataTable label="Experiments" rows={items} columns={COLUMNS} />
                </Table.ScrollContainer>
                {pager(total, "sm")}
              </>
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}

function StudyCard({ study }: { study: Study }): ReactElement {
  const start = useStartStudy(study.name);
  const [repeats, setRepeats] = useState<number | undefined>(study.repeats);
  const [network, setNetwork] = useState<File | null>(null);
  return (
    <Panel title={study.title} description={study.citation}>
      <Stack gap="sm">
        <Text size="sm">{study.summary}</Text>
        <Group gap="xs" align="flex-end">
          <NumberField
            size="xs"
            w={120}
            label="Repeats"
            integer
            required
            min={1}
            max={1000}
            value={repeats}
            onChange={setRepeats}
          />
          {study.own_networks.length > 0 && (
            <FileInput
              size="xs"
              w={190}
              label={`${study.own_networks.join(" or ")} network, if you have it`}
              placeholder="Choose a file"
              value={network}
              onChange={setNetwork}
              clearable
              clearButtonProps={{ "aria-label": "Remove the file" }}
            />
          )}
          <Button
            size="xs"
            variant="light"
            ml="auto"
            disabled={!repeats}
            loading={start.isPending}
            onClick={() => start.mutate({ repeats: String(repeats), ...(network && { network }) })}
          >
            Run the study
          </Button>
        </Group>
        {start.isPending && (
          <Hint role="status">Sampling the data and finding the scores to measure against…</Hint>
        )}
        <ErrorAlert error={start.error} />
      </Stack>
    </Panel>
  );
}
