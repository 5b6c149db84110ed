import { Group, Pagination, Stack, Table, Text } from "@mantine/core";
import { useState, type ReactElement, type ReactNode } from "react";

import { arcKey, type ArcKind, type GraphArc } from "./arcs";
import { ArcSample } from "./OverlayLegend";

const PAGE_SIZE = 100;
const ORDER: (ArcKind | undefined)[] = ["added", "deleted", "reversed", "correct", undefined];

interface DifferencesTableProps {
  arcs: readonly GraphArc[];
  /** A control at the end of each row. */
  action?: (arc: GraphArc) => ReactNode;
}

/** The facts of an overlay as a table, differences first; without an overlay, just the arcs. */
export function DifferencesTable({ arcs, action }: DifferencesTableProps): ReactElement {
  const [wantedPage, setPage] = useState(1);
  const pages = Math.ceil(arcs.length / PAGE_SIZE);
  const page = Math.min(wantedPage, pages);
  const compared = arcs.some((arc) => arc.kind);
  const rows = arcs
    .toSorted(
      (a, b) =>
        ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) ||
        a.from.localeCompare(b.from) ||
        a.to.localeCompare(b.to),
    )
    .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return (
    <Stack gap="xs">
      <Table aria-label="Arcs" verticalSpacing={4} horizontalSpacing={6} layout="fixed">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>From</Table.Th>
            <Table.Th>To</Table.Th>
            {compared && <Table.Th w={128}>Class</Table.Th>}
            {action && <Table.Td w={36} />}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody style={{ overflowWrap: "anywhere" }}>
          {rows.map((arc) => (
            <Table.Tr key={arcKey(arc.from, arc.to)}>
              <Table.Td>{arc.from}</Table.Td>
              <Table.Td>{arc.to}</Table.Td>
              {compared && (
                <Table.Td>
                  <Group gap={8} wrap="nowrap">
                    {arc.kind && <ArcSample kind={arc.kind} />}
                    <div>
                      {arc.kind ?? "not compared"}
                      {arc.undecidable && (
                        <Text size="xs" c="dimmed">
                          undecidable
                        </Text>
                      )}
                    </div>
                  </Group>
                </Table.Td>
              )}
              {action && <Table.Td>{action(arc)}</Table.Td>}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {pages > 1 && (
        <Pagination size="sm" total={pages} value={page} onChange={setPage} withControls={false} />
      )}
    </Stack>
  );
}
