/** How nodes and arcs look, alike on screen, in the legend and in saved pictures. */

import type { ArcKind, GraphArc } from "./arcs";

const LONGEST_LABEL = 26;

export const DASHES: Record<ArcKind, number[]> = {
  correct: [],
  reversed: [9, 4],
  added: [8, 3, 2, 3],
  deleted: [2, 4],
};

export function arcWidth({ strength, kind }: GraphArc): number {
  if (strength !== undefined) return 0.6 + 3.4 * strength;
  return kind && kind !== "correct" ? 2 : 1.4;
}

/** A long name loses its middle: survey columns tend to differ at the end. */
export function nodeLabel(name: string): string {
  const letters = [...name.replace(/\s+/g, " ")];
  if (letters.length <= LONGEST_LABEL) return letters.join("");
  return `${letters.slice(0, LONGEST_LABEL - 10).join("")}…${letters.slice(-9).join("")}`;
}
