import {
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
import { useMemo, useState, type ReactElement } from "react";
import { TbX } from "react-icons/tb";
import { Link } from "react-router";

import { isLive, type Snapshot } from "../../api/runs";
import { IconButton } from "../../components/buttons";
import { formatScore } from "../../components/format";
import type { ArcKind } from "../../components/graph/arcs";
import { DifferencesTable } from "../../components/graph/DifferencesTable";
import { NetworkGraph } from "../../components/graph/NetworkGraph";
import { overlay, withoutKinds } from "../../components/graph/overlay";
import { OverlayLegend } from "../../components/graph/OverlayLegend";
import { useGraphView, type GraphView } from "../../components/graph/view";
import { usePalette } from "../../components/palette";
import { StatusBadge } from "../../components/StatusBadge";
import { Hint } from "../../components/text";
import { ScorePlot } from "../experiments/ScorePlot";
import { wholeReferenceScore } from "../run/structures";
import { useAxes } from "../search/AxisControls";
import { curves, plotted } from "../search/curves";
import { usePhases } from "../search/phases";
import {
  baseOf,
  sameScale,
  scaffold,
  standingOf,
  structureOf,
  type Against,
  type Entry,
} from "./entries";

interface CompareGraphsProps {
  entries: Entry[];
  against: Against;
  onRemove?: (id: string) => void;
}

export function CompareGraphs({ entries, against, onRemove }: CompareGraphsProps): ReactElement {
  const [selected, onSelect] = useState<string | null>(null);
  const [hidden, onHide] = useState<ArcKind[]>([]);
  const all = useMemo(() => {
    const bases = entries.flatMap((entry) => baseOf(entry, against) ?? []);
    const networks = [...bases, ...entries.map(structureOf)];
    return scaffold([...networks.filter(({ arcs }) => arcs.length > 0), ...networks]);
  }, [entries, against]);
  const ended = entries.every(({ run }) => !run || !isLive(run));
  const stage = ended ? "ended" : entries.some(({ arcs }) => arcs) ? "running" : null;
  const view = useGraphView(all.variables, all.arcs, stage);
  const shared = { view, selected, onSelect, hidden, onHide, onRemove };
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      {entries.map((entry) => (
        <Pane key={entry.id} entry={entry} against={against} {...shared} />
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
  onHide: (hidden: ArcKind[]) => void;
}

function Pane(props: PaneProps): ReactElement {
  const { entry, against, view, selected, onSelect, hidden, onHide, onRemove } = props;
  const { id, link, run, title, variables, score, place } = entry;
  const [listed, setListed] = useState(false);
  const colour = usePalette().series[place] ?? "";
  const base = useMemo(() => (against === entry ? null : baseOf(entry, against)), [entry, against]);
  const arcs = useMemo(() => {
    const own = structureOf(entry);
    return base ? overlay(own, base, entry.run?.intervened) : own.arcs;
  }, [entry, base]);
  const drawn = useMemo(() => withoutKinds(arcs, hidden), [arcs, hidden]);
  return (
    <Paper component="section" aria-label={title} withBorder miw={0}>
      <Group gap="xs" px="sm" pt="xs" wrap="nowrap">
        <ColorSwatch color={colour} size={12} withShadow={false} />
        <Anchor component={Link} to={link} fw={600} size="sm" truncate>
          {title}
        </Anchor>
        {run && <StatusBadge status={run.status} />}
        <Text size="sm" ml="auto" style={{ fontVariantNumeric: "tabular-nums" }}>
          {score !== null && formatScore(score)}
        </Text>
        {onRemove && (
          <IconButton icon={TbX} label={`Leave out ${title}`} onClick={() => onRemove(id)} />
        )}
      </Group>
      <NetworkGraph
        view={view}
        variables={variables}
        arcs={drawn}
        height={variables.length > 15 ? 560 : 380}
        fileName={title}
        selected={selected}
        onSelect={onSelect}
        waitingFor={entry.arcs ? undefined : "Waiting for the first network…"}
      />
      <Stack gap={4} p="xs" align="stretch">
        <Box mih={22}>
          {base && <OverlayLegend {...{ arcs, base, hidden, onHide }} />}
          {against && !base && entry.arcs && <Hint px={6}>{wordWithoutBase(entry, against)}</Hint>}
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

function wordWithoutBase(entry: Entry, against: Against): string {
  if (against === entry) return "The base: the other networks are compared with this one.";
  return against === "reference"
    ? "It has no reference."
    : "It has no arc to compare with the base.";
}

interface CompareCurvesProps {
  entries: Entry[];
  snapshots: (readonly Snapshot[])[];
}

export function CompareCurves({ entries, snapshots }: CompareCurvesProps): ReactElement {
  const { axis } = useAxes();
  const phases = usePhases();
  const lines = useMemo(
    () =>
      entries
        .filter(({ run }) => run)
        .map((entry) => {
          const points = plotted(snapshots[entry.place] ?? []);
          const values =
            curves(points, phases).find(({ name }) => name === "Best network")?.values ?? [];
          const networks = points.filter((_, place) => values[place] != null);
          const scores = networks.map(({ score }) => score);
          return {
            label: entry.title,
            costs: networks.map((snapshot) => snapshot[axis]),
            scores,
            best: Math.max(standingOf(entry, entries)?.best ?? -Infinity, ...scores.slice(-1)),
          };
        }),
    [entries, snapshots, phases, axis],
  );
  const [first] = entries;
  const oneScale = entries.every(({ scale }) => sameScale(scale, first?.scale ?? null));
  const references = new Set(entries.flatMap(({ run }) => (run && wholeReferenceScore(run)) ?? []));
  const [score] = oneScale && references.size === 1 ? references : [];
  const mark = useMemo(() => (score === undefined ? null : { label: "Reference", score }), [score]);
  return (
    <ScorePlot
      title="Convergence"
      description="The score of each run's best network so far. A chain search has one only when its K2 phase begins."
      lines={lines}
      mark={mark}
    />
  );
}
