import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useMemo, useState, type ReactElement } from "react";
import { TbArrowBackUp, TbPlayerPlayFilled } from "react-icons/tb";
import { Link, useParams } from "react-router";

import { runTitle, titleOf, useAlgorithms, useMetrics, useRun, type Run } from "../../api/runs";
import { SmallButton } from "../../components/buttons";
import { EmptyState } from "../../components/EmptyState";
import { Figure } from "../../components/Figure";
import { formatGain, formatNumber, formatScore, orDash } from "../../components/format";
import { parentsOf, toArcs } from "../../components/graph/arcs";
import { overlay } from "../../components/graph/overlay";
import { useGraphView } from "../../components/graph/view";
import { ErrorAlert, Subject, Waiting } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { Panel } from "../../components/Panel";
import { useUrlState } from "../../components/useUrlState";
import { GraphPanel } from "../run/GraphPanel";
import classes from "../run/RunPage.module.css";
import { useReference } from "../run/structures";
import { wordChange, wordShortfall } from "./change";
import { K2Steps } from "./K2Steps";
import { orderingOf, readOrdering, shuffled, writeOrdering, type Ordering } from "./ordering";
import { OrderingChips } from "./OrderingChips";
import { useAskAhead, useExplanation } from "./useExplanation";

export function WorkbenchPage(): ReactElement {
  const { id = "" } = useParams();
  return <Subject query={useRun(id)}>{(run) => <Workbench run={run} />}</Subject>;
}

function Workbench({ run }: { run: Run }): ReactElement {
  const { variables } = run;
  const best = run.result?.ordering.map((name) => variables.indexOf(name));
  const [written, write] = useUrlState("ordering");
  const [history, setHistory] = useState<[Ordering, ...Ordering[]]>(() => [
    readOrdering(written, variables.length) ??
      best ??
      orderingOf(variables, toArcs(run.settings.knowledge?.required ?? [])),
  ]);
  const [ordering, earlier] = history;
  const [wanted, setSelected] = useUrlState("variable");
  const selected = wanted !== null && variables.includes(wanted) ? wanted : null;

  const explanation = useExplanation(run, ordering, selected);
  const before = useExplanation(run, earlier ?? ordering, selected);
  const askAhead = useAskAhead(run, selected);
  const now = explanation.data;
  const arcs = useMemo(() => toArcs(now?.arcs ?? []), [now?.arcs]);
  const reference = useReference(run);
  const compared = useMemo(
    () => (reference && now ? overlay({ variables, arcs }, reference, run.intervened) : arcs),
    [variables, arcs, reference, run.intervened, now],
  );
  const view = useGraphView(variables, compared, now ? "first" : null);
  const settled = now && before.data && !explanation.isPlaceholderData && !before.isPlaceholderData;
  const onBest = settled && best && writeOrdering(best) === writeOrdering(ordering);
  const shortfall = onBest && run.result && wordShortfall(now.score, run.result.score);

  function change(next: [Ordering, ...Ordering[]]): void {
    setHistory(next);
    write(writeOrdering(next[0]));
  }
  const tryOut = (next: Ordering): void => change([next, ...history]);
  const presets: Record<string, (() => Ordering) | null | undefined> = {
    Shuffle: () => shuffled(ordering),
    Reverse: () => ordering.toReversed(),
    "Run's best": best && (() => best),
    "Reference's": reference && (() => orderingOf(variables, reference.arcs)),
  };

  return (
    <Page
      wide
      title="Ordering workbench"
      trail={[
        { label: run.dataset_name, to: `/datasets/${run.dataset_id}` },
        { label: runTitle(run, useAlgorithms().data), to: `/runs/${run.id}` },
      ]}
      actions={
        <Group gap="lg">
          <Figure label={`Score (${titleOf(useMetrics().data, run.metric)})`} large>
            {orDash(now?.score, formatScore)}
          </Figure>
          {run.result && (
            <Figure label="Vs the run">
              {now ? formatGain(now.score - run.result.score) : "–"}
            </Figure>
          )}
          <Figure label="Arcs">{now ? now.arcs.length : "–"}</Figure>
          <Figure
            label="Factor evaluations"
            help="How many families K2 scored to build this one network."
          >
            {orDash(now?.factor_evaluations, formatNumber)}
          </Figure>
          <Button
            component={Link}
            to={`/datasets/${run.dataset_id}/new-run?from=${run.id}&ordering=${writeOrdering(ordering)}`}
            leftSection={<TbPlayerPlayFilled size={14} />}
          >
            Start a search from here
          </Button>
        </Group>
      }
    >
      <Paper withBorder p="sm">
        <Stack gap="xs">
          <OrderingChips
            {...{ variables, ordering, selected }}
            onChange={tryOut}
            onHover={askAhead}
            parents={(selected !== null && parentsOf(arcs).get(selected)) || new Set()}
            onSelect={setSelected}
          />
          <Group justify="space-between" gap="xs">
            <Text size="sm" c={earlier ? undefined : "dimmed"} role="status" flex="1 1 300px">
              {!earlier &&
                "Drag a variable, or focus it and press ← or →. K2 may only take a parent from earlier in the ordering."}
              {earlier &&
                (settled ? wordChange(before.data, now) : !explanation.error && "Running K2…")}
            </Text>
            <Group gap={6}>
              {Object.entries(presets).map(
                ([label, make]) =>
                  make && (
                    <SmallButton key={label} size="compact-sm" onClick={() => tryOut(make())}>
                      {label}
                    </SmallButton>
                  ),
              )}
              <SmallButton
                size="compact-sm"
                leftSection={<TbArrowBackUp size={15} />}
                disabled={!earlier}
                onClick={() => earlier && change([earlier, ...history.slice(2)])}
              >
                Undo
              </SmallButton>
            </Group>
          </Group>
          {shortfall && <Text size="sm">{shortfall}</Text>}
          <ErrorAlert error={explanation.error} />
        </Stack>
      </Paper>
      <div className={`${classes.columns} ${classes.lower}`}>
        <GraphPanel {...{ run, view, arcs, compared, selected }} onSelect={setSelected} />
        <Panel title={selected === null ? "K2's steps" : `K2's steps for ${selected}`}>
          {selected === null ? (
            <EmptyState title="Select a variable">
              K2 gives each variable the earlier one that raises its score most, again and again,
              until none does. Click a chip or a node to watch it choose.
            </EmptyState>
          ) : now?.choice ? (
            <K2Steps choice={now.choice} maxParents={run.settings.max_parents ?? 0} />
          ) : (
            !explanation.error && <Waiting />
          )}
        </Panel>
      </div>
    </Page>
  );
}
