import {
  Anchor,
  Group,
  Pagination,
  Select,
  Stack,
  Switch,
  Table,
  Text,
  Title,
} from "@mantine/core";
import { Fragment, useState, type ReactElement } from "react";

import { EmptyState } from "../../components/EmptyState";
import { Figure } from "../../components/Figure";
import { formatGain, formatNumber, formatScore, plural } from "../../components/format";
import { Loaded } from "../../components/Loaded";
import { formatPercent } from "../../components/percent";
import type { RunTabProps } from "../run/tabs";
import { ProbabilityTable } from "./ProbabilityTable";
import { ROWS_PER_PAGE, useFamily, type Family } from "./useFamily";

const MOST_PAGES = 10_000;

export function VariablesTab(props: RunTabProps): ReactElement {
  const { run, selected, onSelect } = props;
  return (
    <Stack gap="sm">
      <Select
        aria-label="Variable"
        placeholder="Choose a variable"
        searchable
        limit={200}
        nothingFoundMessage="No such variable"
        data={run.variables.toSorted((a, b) => a.localeCompare(b))}
        value={selected}
        onChange={onSelect}
        allowDeselect={false}
      />
      {selected === null ? (
        <EmptyState title="No variable is selected">
          Click a node in the graph, or choose one above, to see its probability table and what its
          parents are worth.
        </EmptyState>
      ) : (
        <FamilyView key={selected} {...props} variable={selected} />
      )}
    </Stack>
  );
}

function FamilyView({ run, variable, onSelect }: RunTabProps & { variable: string }): ReactElement {
  const [seenOnly, setSeenOnly] = useState(false);
  const [page, setPage] = useState(1);
  return (
    <Loaded query={useFamily(run, variable, seenOnly, page)}>
      {(family) => {
        const empty = family.combinations - family.combinations_seen;
        const rows = seenOnly ? family.combinations_seen : family.combinations;
        const pages = Math.min(Math.ceil(rows / ROWS_PER_PAGE), MOST_PAGES);
        return (
          <>
            <Group gap="8px 24px">
              <Figure label="Its score">{formatScore(family.score)}</Figure>
              <Figure label="Share of total">{formatPercent(family.share)}</Figure>
              <Figure label="Gain from parents">{formatGain(family.gain)}</Figure>
            </Group>
            <Relatives family={family} onSelect={onSelect} />
            <Group justify="space-between" mt={4}>
              <Title order={2} size="h3">
                Probability table
              </Title>
              {empty > 0 && (
                <Switch
                  size="xs"
                  label="Hide rows without data"
                  checked={seenOnly}
                  onChange={(event) => {
                    setSeenOnly(event.currentTarget.checked);
                    setPage(1);
                  }}
                />
              )}
            </Group>
            <ProbabilityTable family={family} />
            {(pages > 1 || page > 1) && (
              <Pagination
                size="sm"
                total={pages}
                value={page}
                onChange={setPage}
                withControls={false}
              />
            )}
            <Text size="xs" c="dimmed">
              Under each probability is the number of cases behind it.
              {empty > 0 &&
                ` No case has ${formatNumber(empty)} of the ${plural(family.combinations, "combination")} of the parents: there, every state gets the same probability.`}
            </Text>
          </>
        );
      }}
    </Loaded>
  );
}

function Relatives({
  family,
  onSelect,
}: { family: Family } & Pick<RunTabProps, "onSelect">): ReactElement {
  const link = (name: string): ReactElement => (
    <Anchor component="button" inherit ta="left" onClick={() => onSelect(name)}>
      {name}
    </Anchor>
  );
  return (
    <Stack gap="xs" style={{ overflowWrap: "anywhere" }}>
      {family.parents.length > 0 ? (
        <Table aria-label="Parents" verticalSpacing={4} horizontalSpacing={6}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Parent</Table.Th>
              <Table.Th ta="right">Change in score without it</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {family.parents.map(({ name, removal_cost }) => (
              <Table.Tr key={name}>
                <Table.Td>{link(name)}</Table.Td>
                <Table.Td ta="right">{formatGain(-removal_cost)}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      ) : (
        <Text size="sm">It has no parents.</Text>
      )}
      {family.children.length > 0 && (
        <Text size="sm">
          Children:{" "}
          {family.children.map((name, place) => (
            <Fragment key={name}>
              {place > 0 && ", "}
              {link(name)}
            </Fragment>
          ))}
        </Text>
      )}
    </Stack>
  );
}
