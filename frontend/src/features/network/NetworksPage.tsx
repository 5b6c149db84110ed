import { Anchor, Button, Group, Pagination, Stack, Table, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import type { ReactElement } from "react";
import { Link } from "react-router";

import {
  useNetworkList,
  useOpenNetwork,
  wordOrigin,
  type NetworkSummary,
} from "../../api/networks";
import { EmptyState } from "../../components/EmptyState";
import { formatNumber, formatTime } from "../../components/format";
import { ErrorAlert, Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { Panel } from "../../components/Panel";
import { useUrlState } from "../../components/useUrlState";
import { useExamples } from "../home/datasets";

const PAGE_SIZE = 25;

export function NetworksPage(): ReactElement {
  const [wanted, setPage] = useUrlState("page");
  const page = Math.max(1, Number.parseInt(wanted ?? "") || 1);
  const list = useNetworkList({ limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE });
  return (
    <Page
      title="Networks"
      subtitle="Ask a network questions, predict with it, edit it and draw it."
    >
      <OpenNetwork />
      <Panel title="Your networks">
        <Loaded query={list}>
          {({ items, total }) =>
            total === 0 ? (
              <EmptyState title="No networks yet">
                Learn one from a table on Home, or open one above.
              </EmptyState>
            ) : (
              <>
                <NetworkRows networks={items} />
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

function OpenNetwork(): ReactElement {
  const open = useOpenNetwork(true);
  const examples = useExamples().data ?? [];
  return (
    <Panel title="Open a network" description="It needs no data.">
      <Stack gap="xs">
        <Dropzone
          onDrop={([file]) => file && open.mutate(file)}
          multiple={false}
          loading={open.isPending}
          inputProps={{ "aria-label": "Open a network file" }}
        >
          <Text ta="center" fw={600}>
            Drop a network file here, or click to choose one
          </Text>
          <Text ta="center" size="sm" c="dimmed">
            BIF, XMLBIF, NET, XDSL, DNE, DSC or .antecede
          </Text>
        </Dropzone>
        <ErrorAlert error={open.error} />
        <Group gap={6}>
          <Text size="sm" c="dimmed">
            Or an example:
          </Text>
          {examples.map(({ name, title }) => (
            <Button
              key={name}
              size="compact-sm"
              variant="default"
              disabled={open.isPending}
              onClick={() => open.mutate({ example: name })}
            >
              {title}
            </Button>
          ))}
        </Group>
      </Stack>
    </Panel>
  );
}

function NetworkRows({ networks }: { networks: NetworkSummary[] }): ReactElement {
  return (
    <Table.ScrollContainer type="native" minWidth={560}>
      <Table aria-label="Networks" highlightOnHover style={{ whiteSpace: "nowrap" }}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Network</Table.Th>
            <Table.Th>Origin</Table.Th>
            <Table.Th ta="right">Arcs</Table.Th>
            <Table.Th>Created</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {networks.map((network) => (
            <Table.Tr key={network.id}>
              <Table.Td>
                <Anchor
                  component={Link}
                  to={`/networks/${network.id}`}
                  size="sm"
                  fw={550}
                  display="block"
                  maw={480}
                  truncate
                >
                  {network.name}
                </Anchor>
              </Table.Td>
              <Table.Td>{wordOrigin(network)}</Table.Td>
              <Table.Td ta="right">{formatNumber(network.arc_count)}</Table.Td>
              <Table.Td c="dimmed">{formatTime(network.created_at)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
