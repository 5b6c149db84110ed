import {
  ActionIcon,
  Anchor,
  Box,
  Button,
  ColorSwatch,
  Group,
  Paper,
  SimpleGrid,
  Stack,
  Text,
} from "@mantine/core";
import { IconX } from "@tabler/icons-react";
import { useMemo, useState, type ReactElement } from "react";
import { Link } from "react-router";

import { isLive } from "../../api/runs";
import { formatScore } from "../../components/format";
import type { ArcKind } from "../../components/graph/arcs";
import { DifferencesTable } from "../../components/graph/DifferencesTable";
import { NetworkGraph } from "../../components/graph/NetworkGraph";
import { overlay, withoutKinds } from "../../components/graph/overlay";
import { OverlayLegend } from "../../components/graph/OverlayLegend";
import { useGraphView, type GraphView } from "../../components/graph/view";
import { usePalette } from "../../components/palette";
import { StatusBadge } from "../../components/StatusBadge";
import { scaffold, type Base, type Entry } from "./entries";

interface CompareGraphsProps {
  entries: Entry[];
  base: Base | null;
  onRemove?: (id: string) => void;
}

export function CompareGraphs({ entries, base, onRemove }: CompareGraphsProps): ReactElement {
  const [selected, onSelect] = useState<string | null>(null);
  const [hidden, onHiddenChange] = useState<ArcKind[]>([]);
  const all = useMemo(() => {
    const found = entries.filter(({ score }) => score !== null);
    const networks = [...found, ...entries].map(({ network }) => network);
    return scaffold(base && base.network.arcs.length > 0 ? [base.network, ...networks] : networks);
  }, [entries, base]);
  const ended = entries.every(({ run }) => !isLive(run));
  const stage = ended ? "ended" : entries.some(({ score }) => score !== null) ? "running" : null;
  const view = useGraphView(all.variables, all.arcs, stage);
  const shared = { view, selected, onSelect, hidden, onHiddenChange, onRemove };
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      {entries.map((entry) => (
        <Pane key={entry.run.id} entry={entry} base={base} {...shared} />
      ))}
    </SimpleGrid>
  );
}

interface PaneProps extends Omit<CompareGraphsProps, "entries"> {
  entry: Entry;
  view: GraphView;
  selected: string | null;
  onSelect: (variable: string | null) => void;
  hidden: ArcKind[];
  onHiddenChange: (hidden: ArcKind[]) => void;
}

function Pane(props: PaneProps): ReactElement {
  const { entry, base, view, selected, onSelect, hidden, onHiddenChange, onRemove } = props;
  const { run, title, network, score, place } = entry;
  const [listed, setListed] = useState(false);
  const colour = usePalette().series[place] ?? "";
  const against = base && base.key !== run.id && score !== null ? base : null;
  const arcs = useMemo(
    () => (against ? overlay(network, against.network) : network.arcs),
    [network, against],
  );
  const drawn = useMemo(() => withoutKinds(arcs, hidden), [arcs, hidden]);
  return (
    <Paper component="section" aria-label={title} withBorder miw={0}>
      <Group gap="xs" px="sm" pt="xs" wrap="nowrap">
        <ColorSwatch color={colour} size={12} withShadow={false} />
        <Anchor component={Link} to={`/runs/${run.id}`} fw={600} size="sm" truncate>
          {title}
        </Anchor>
        <StatusBadge status={run.status} />
        <Text size="sm" ml="auto" style={{ fontVariantNumeric: "tabular-nums" }}>
          {score !== null && formatScore(score)}
        </Text>
        {onRemove && (
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Leave out ${title}`}
            onClick={() => onRemove(run.id)}
          >
            <IconX size={16} />
          </ActionIcon>
        )}
      </Group>
      <NetworkGraph
        view={view}
        variables={network.variables}
        arcs={drawn}
        height={network.variables.length > 15 ? 560 : 380}
        fileName={title}
        selected={selected}
        onSelect={onSelect}
        waitingFor={score === null ? "Waiting for the first network…" : undefined}
      />
      <Stack gap={4} p="xs" align="stretch">
        <Box mih={22}>
          {against && (
            <OverlayLegend
              arcs={arcs}
              referenceName={against.title}
              hidden={hidden}
              onHiddenChange={onHiddenChange}
            />
          )}
          {base?.key === run.id && (
            <Text size="xs" c="dimmed" px={6}>
              The base: the other networks are compared with this one.
            </Text>
          )}
        </Box>
        <Button
          size="compact-xs"
          variant="subtle"
          w="fit-content"
          aria-expanded={listed}
          onClick={() => setListed(!listed)}
        >
          {listed ? "Hide the arcs" : "List the arcs"}
        </Button>
        {listed && <DifferencesTable arcs={arcs} />}
      </Stack>
    </Paper>
  );
}
