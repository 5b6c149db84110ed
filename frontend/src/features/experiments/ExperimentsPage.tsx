import { Anchor, Button, Pagination, SimpleGrid, Table } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import type { ReactElement } from "react";
import { Link } from "react-router";

import { EmptyState } from "../../components/EmptyState";
import { formatTime } from "../../components/format";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { Panel } from "../../components/Panel";
import { StatusBadge } from "../../components/StatusBadge";
import { useUrlState } from "../../components/useUrlState";
import { ProgressBar } from "./ProgressBar";
import { PAGE_SIZE, useExperiments, useStudies, type ExperimentSummary } from "./queries";
import { StudyCard } from "./StudyCard";

export function ExperimentsPage(): ReactElement {
  const [wanted, setPage] = useUrlState("page");
  const page = Math.max(1, Number.parseInt(wanted ?? "") || 1);
  return (
    <Page
      title="Experiments"
      subtitle="One run of a random search proves nothing. Repeat searches under different options, and test what differs."
      actions={
        <Button component={Link} to="/experiments/new" leftSection={<IconPlus size={16} />}>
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
        <Loaded query={useExperiments(page)}>
          {({ items, total }) =>
            total === 0 ? (
              <EmptyState title="No experiments yet">
                Rerun one of the papers above, or press “New experiment”.
              </EmptyState>
            ) : (
              <>
                <ExperimentRows experiments={items} />
                {(total > PAGE_SIZE || page > 1) && (
                  <Pagination
                    mt="sm"
                    size="sm"
                    withControls={false}
                    total={Math.ceil(total / PAGE_SIZE)}
                    value={page}
                    onChange={(next) => setPage(String(next))}
                  />
                )}
              </>
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}

function ExperimentRows({ experiments }: { experiments: ExperimentSummary[] }): ReactElement {
  return (
    <Table.ScrollContainer type="native" minWidth={720}>
      <Table aria-label="Experiments">
        <Table.Thead>
          <Table.Tr>
            {["Name", "Dataset", "Status", "Progress", "Started"].map((heading) => (
              <Table.Th key={heading}>{heading}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody style={{ overflowWrap: "anywhere" }}>
          {experiments.map((experiment) => (
            <Table.Tr key={experiment.id}>
              <Table.Td>
                <Anchor component={Link} to={`/experiments/${experiment.id}`} inherit>
                  {experiment.name}
                </Anchor>
              </Table.Td>
              <Table.Td>{experiment.dataset_name}</Table.Td>
              <Table.Td>
                <StatusBadge status={experiment.progress.status} />
              </Table.Td>
              <Table.Td w={220}>
                <ProgressBar experiment={experiment} />
              </Table.Td>
              <Table.Td c="dimmed">{formatTime(experiment.created_at)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
