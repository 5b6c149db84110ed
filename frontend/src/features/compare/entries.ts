import type { Run } from "../../api/runs";
import { arcKey, type GraphArc } from "../../components/graph/arcs";
import { reversibleArcs } from "../../components/graph/equivalence";
import { countKinds, overlay, type Structure } from "../../components/graph/overlay";

export const MOST_RUNS = 8;

/** Scores closer than this are those of equivalent networks, summed in another order. */
const TIE = 1e-6;

/** A run as the page shows it. */
export interface Entry {
  run: Run;
  /** Its place in the address, which gives it its letter and its colour. */
  place: number;
  title: string;
  network: Structure;
  score: number | null;
}

/** What the graphs are overlaid on. */
export interface Base {
  /** "reference", or a run's id. */
  key: string;
  title: string;
  network: Structure;
}

type Scored = Pick<Run, "digest" | "metric" | "settings">;

export function letter(place: number): string {
  return String.fromCharCode(65 + place);
}

export function parseIds(text: string | null): string[] {
  return [...new Set((text ?? "").split(",").filter(Boolean))];
}

function formula({ metric, settings }: Scored): string {
  return metric === "bdeu" ? `${metric} ${settings.ess}` : metric;
}

/** Scores compare only between runs with the same scale. */
export function scaleOf(run: Scored): string {
  return `${run.digest} ${formula(run)}`;
}

/** Why the runs' scores cannot all be compared, or null where they can. */
export function wordMismatch(runs: readonly Scored[]): string | null {
  const causes = [
    new Set(runs.map(({ digest }) => digest)).size > 1 && "prepared data",
    new Set(runs.map(formula)).size > 1 && "metric",
  ].filter(Boolean);
  if (causes.length === 0) return null;
  return (
    `These runs differ in ${causes.join(" and ")}, so a higher score need not be a better ` +
    "network. A run is ranked only among those with the same data and metric."
  );
}

export interface Standing {
  rank: number;
  best: number;
  /** The letters of the runs that it is ranked among, its own included. */
  among: string[];
}

/** Null for a run without a score, or without another on its scale. */
export function standingOf(entry: Entry, entries: readonly Entry[]): Standing | null {
  const { score } = entry;
  const rivals = entries.filter(
    (other) => other.score !== null && scaleOf(other.run) === scaleOf(entry.run),
  );
  if (score === null || rivals.length < 2) return null;
  const scores = rivals.map((other) => other.score ?? score);
  return {
    rank: 1 + scores.filter((other) => other > score + TIE).length,
    best: Math.max(...scores),
    among: rivals.map(({ place }) => letter(place)),
  };
}

export type Differences = Record<
  "correct" | "reversed" | "added" | "deleted" | "shd" | "cpdagShd",
  number
>;

/** Over the variables that both have; null where they have none in common. */
export function differences(network: Structure, base: Structure): Differences | null {
  const known = new Set(base.variables);
  const shared = new Set(network.variables.filter((variable) => known.has(variable)));
  if (shared.size === 0) return null;
  const { correct, reversed, added, deleted } = countKinds(overlay(network, base));
  const [ours, theirs] = [edges(network.arcs, shared), edges(base.arcs, shared)];
  const all = [...new Set([...ours.keys(), ...theirs.keys()])];
  const cpdagShd = all.filter((edge) => ours.get(edge) !== theirs.get(edge)).length;
  return { correct, reversed, added, deleted, shd: reversed + added + deleted, cpdagShd };
}

/** Each edge of the equivalence class with the variable that it points to, or null for neither. */
function edges(arcs: readonly GraphArc[], within: Set<string>): Map<string, string | null> {
  const kept = arcs.filter(({ from, to }) => within.has(from) && within.has(to));
  const reversible = reversibleArcs(kept);
  return new Map(
    kept.map(({ from, to }) => [
      from < to ? arcKey(from, to) : arcKey(to, from),
      reversible.has(arcKey(from, to)) ? null : to,
    ]),
  );
}

/**
 * What the shared layout is made from: every variable, with its arcs in the first network that
 * has it. All networks' arcs together would make a graph too deep to read.
 */
export function scaffold(networks: readonly Structure[]): Structure {
  const placed = new Set<string>();
  const arcs = networks.flatMap((network) => {
    const fresh = network.arcs.filter(({ from, to }) => !placed.has(from) || !placed.has(to));
    for (const variable of network.variables) placed.add(variable);
    return fresh;
  });
  return { variables: [...placed].sort(), arcs };
}
