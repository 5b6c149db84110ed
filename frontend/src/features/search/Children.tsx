import { Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useMemo, useState, type CSSProperties, type ReactElement, type ReactNode } from "react";
import { TbChevronLeft, TbChevronRight } from "react-icons/tb";

import type { Snapshot } from "../../api/runs";
import { IconButton } from "../../components/buttons";
import { formatNumber } from "../../components/format";
import { Segments } from "../../components/inputs";
import { usePalette } from "../../components/palette";
import { Hint } from "../../components/text";
import { useUrlChoice } from "../../components/useUrlState";
import type { SearchStep } from "../run/tabs";
import { childrenOf, parentName, STAGES, wordStage, type Birth, type Stage } from "./births";
import classes from "./Children.module.css";

/** How some of a genetic algorithm's children were made, stage by stage. */
export function Children({ run, snapshots, step }: SearchStep): ReactNode {
  const { crossover, mutation } = run.settings.options ?? {};
  const operators = { crossover: String(crossover), mutation: String(mutation) };
  const children = useMemo(() => childrenOf(snapshots), [snapshots]);
  const [stage, setStage] = useUrlChoice("stage", STAGES);
  const [picked, setPicked] = useState<number | null>(null);
  // A replay brings its own child; otherwise an early one stays, while a running search adds more.
  const replayed = step < snapshots.length - 1;
  const early = children.findIndex(({ birth }) => birth.crossed);
  const place =
    picked ?? (replayed ? children.findLastIndex((each) => each.step <= step) : Math.max(early, 0));
  const child = children[place];
  if (!child) return null;
  const turn = (by: number, label: string, icon: typeof TbChevronLeft): ReactElement => (
    <IconButton
      {...{ icon, label }}
      variant="default"
      disabled={!children[place + by]}
      onClick={() => setPicked(place + by)}
    />
  );
  return (
    <Stack component="section" aria-label="How a child is made" gap={8}>
      <Group gap={6}>
        <Title order={3} mr="auto">
          How child {formatNumber(child.number)} was made
        </Title>
        {turn(-1, "An earlier child", TbChevronLeft)}
        {turn(1, "A later child", TbChevronRight)}
      </Group>
      <Segments label="Stage" choices={STAGES} value={stage} onChange={setStage} />
      <Text size="sm" role="status" mih="3.1em">
        {wordStage(stage, child.birth, operators)}
      </Text>
      <BirthTable birth={child.birth} stage={stage} variables={run.variables} />
    </Stack>
  );
}

interface BirthTableProps {
  birth: Birth;
  stage: Stage;
  variables: readonly string[];
}

/** A row per position. A parent's colour marks what the crossover took from it. */
function BirthTable({ birth, stage, variables }: BirthTableProps): ReactElement {
  const { parents, unmutated, sources, child } = birth;
  const { series, text } = usePalette();
  const reached = (other: Stage): boolean => STAGES.indexOf(stage) >= STAGES.indexOf(other);
  const sourceOf = new Map(unmutated.map((variable, place) => [variable, sources[place]]));

  function cell(key: string, variable = -1, mark?: string | false, source?: string): ReactElement {
    const name = variables[variable];
    const marked = mark && { "data-marked": true, style: { "--mark": mark } as CSSProperties };
    return (
      <td key={key} title={name} {...marked}>
        {source && <span className={classes.source}>{source}</span>}
        {name}
      </td>
    );
  }

  function row(place: number): ReactElement[] {
    const source = sources[place] ?? null;
    const [colour, letter] =
      source === null ? [] : [series[source % series.length], parentName(source).at(-1)];
    return [
      ...parents.map((ordering, parent) => {
        const given = reached("Crossover") && sourceOf.get(ordering[place] ?? -1) === parent;
        return cell(parentName(parent), ordering[place], given && series[parent % series.length]);
      }),
      reached("Crossover") ? cell("crossed", unmutated[place], colour, letter) : cell("crossed"),
      reached("Mutation")
        ? cell("child", child[place], child[place] !== unmutated[place] && text)
        : cell("child"),
    ];
  }

  return (
    <table className={classes.orderings} aria-label="The parents and their child">
      <thead>
        <tr>
          {[...parents.map((_, parent) => parentName(parent)), "Crossed", "Child"].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {child.map((_, place) => (
          <tr key={place}>{row(place)}</tr>
        ))}
      </tbody>
    </table>
  );
}

/** What had become of a genetic algorithm's children by the last of these snapshots. */
export function ChildShares({ snapshots }: { snapshots: readonly Snapshot[] }): ReactNode {
  const breeding = snapshots.findLast((each) => each.breeding?.children)?.breeding;
  if (!breeding) return null;
  const { children, copies, improvements, admitted, admitted_copies } = breeding;
  const shares = [
    ["began as copies of a parent", copies, children],
    ["beat their parents", improvements, children],
    ["got in", admitted, children],
    ["of those were still copies", admitted_copies, admitted],
  ] as const;
  return (
    <section aria-label="Children">
      <Title order={3} mb={4}>
        Children: {formatNumber(children)}
      </Title>
      <SimpleGrid cols={4} spacing="xs">
        {shares.map(([label, part, whole]) => (
          <div key={label} role="group" aria-label={label}>
            <Text fw={600}>{whole > 0 ? `${formatNumber((100 * part) / whole, 1)}%` : "–"}</Text>
            <Hint>{label}</Hint>
          </div>
        ))}
      </SimpleGrid>
    </section>
  );
}
