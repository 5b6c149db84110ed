import { Button, Group, Menu, SegmentedControl, Slider, Stack, Text } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconDownload } from "@tabler/icons-react";
import { useEffect, useMemo, useState, type ReactElement } from "react";

import type { Run } from "../../api/runs";
import { Figure } from "../../components/Figure";
import { formatScore, plural } from "../../components/format";
import { toArcs } from "../../components/graph/arcs";
import { DifferencesTable } from "../../components/graph/DifferencesTable";
import { overlay } from "../../components/graph/overlay";
import { Loaded } from "../../components/Loaded";
import { formatPercent } from "../../components/percent";
import { useUrlChange, useUrlChoice } from "../../components/useUrlState";
import { FormatItems } from "../export/FormatItems";
import { useExport } from "../export/useExport";
import type { RunTabProps } from "../run/tabs";
import { EdgeTable } from "./EdgeTable";
import { asDrawn, edgeRows, withStrengths, wordChanges } from "./strengths";
import {
  useAveragedNetwork,
  useThreshold,
  type AveragedNetwork,
  type Confidence,
} from "./useConfidence";

const LEAST_LISTED = 0.1;
const NETWORKS = [
  { value: "learned", label: "Learned network" },
  { value: "averaged", label: "Averaged network" },
];

export function Findings({
  run,
  selected,
  onDraw,
  confidence,
}: RunTabProps & { confidence: Confidence }): ReactElement {
  const { edges } = confidence;
  const [shown, setShown] = useUrlChoice("network", ["learned", "averaged"]);
  const threshold = useThreshold();
  const averaged = useAveragedNetwork(run.id, confidence, threshold);
  const learnedPairs = run.result?.arcs;
  const learned = useMemo(() => toArcs(learnedPairs ?? []), [learnedPairs]);
  const drawn = shown === "averaged" ? averaged.data : undefined;
  const rows = edgeRows(edges, learned, Math.min(threshold, LEAST_LISTED));

  useEffect(() => {
    const name = drawn
      ? `The averaged network at ${formatPercent(drawn.threshold, 0)}`
      : "The learned network";
    const arcs = withStrengths(drawn ? toArcs(drawn.arcs) : learned, edges);
    onDraw({ title: `${name}. Width shows strength.`, arcs });
    return () => onDraw(null);
  }, [drawn, learned, edges, onDraw]);

  return (
    <Stack gap="sm">
      <SegmentedControl
        size="xs"
        aria-label="Network in the graph"
        data={NETWORKS}
        value={shown}
        onChange={setShown}
      />
      <ThresholdSlider threshold={threshold} />
      <Loaded query={averaged}>{(network) => <Averaged run={run} network={network} />}</Loaded>
      <EdgeTable
        rows={asDrawn(rows, drawn ? toArcs(drawn.arcs) : learned)}
        threshold={threshold}
        selected={selected}
      />
    </Stack>
  );
}

function ThresholdSlider({ threshold }: { threshold: number }): ReactElement {
  const change = useUrlChange();
  const [percent, setPercent] = useState(Math.round(threshold * 100));
  // Browsers refuse to change the address as often as a drag would.
  const apply = useDebouncedCallback(
    (value: number) => change({ threshold: String(value / 100), network: "averaged" }),
    80,
  );
  return (
    <div>
      <Text size="sm" mb={4}>
        Average the edges with a strength of at least <b>{percent}%</b>
      </Text>
      <Slider
        thumbLabel="Threshold"
        label={null}
        min={1}
        value={percent}
        onChange={(value) => {
          setPercent(value);
          apply(value);
        }}
      />
    </div>
  );
}

function Averaged({ run, network }: { run: Run; network: AveragedNetwork }): ReactElement {
  const { arcs, dropped, score, comparison, threshold } = network;
  const { reference, variables } = run;
  const save = useExport(run.id);
  return (
    <Stack gap={6}>
      <Group gap="lg" role="group" aria-label="The averaged network">
        <Figure label="Arcs">{arcs.length}</Figure>
        <Figure label="Score">{formatScore(score)}</Figure>
        {comparison && <Figure label="SHD">{comparison.shd}</Figure>}
        {comparison && <Figure label="CPDAG SHD">{comparison.cpdag_shd}</Figure>}
      </Group>
      <Group gap="xs" wrap="nowrap">
        {" "}
        <Text size="xs" c="dimmed" flex={1}>
          {wordChanges(variables, toArcs(arcs), toArcs(run.result?.arcs ?? []))}
          {dropped.length > 0 &&
            ` It leaves out ${plural(dropped.length, "arc")} that would close a cycle.`}
        </Text>
        <Menu position="bottom-end" width={230}>
          <Menu.Target>
            <Button
              size="compact-sm"
              variant="default"
              aria-label="Export the averaged network"
              leftSection={<IconDownload size={14} />}
              loading={save.isPending}
            >
              Export
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <FormatItems onPick={(format) => save.mutate({ format, threshold })} />
          </Menu.Dropdown>
        </Menu>
      </Group>
      {reference && (
        <details>
          <Text component="summary" size="xs" style={{ cursor: "pointer" }}>
            Its differences from {reference.name}, as a table
          </Text>
          <DifferencesTable
            arcs={overlay(
              { variables, arcs: toArcs(arcs) },
              { variables: reference.variables, arcs: toArcs(reference.arcs) },
            )}
          />
        </details>
      )}
    </Stack>
  );
}
