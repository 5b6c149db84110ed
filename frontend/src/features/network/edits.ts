/** Changes made by hand to a network's arcs. The address holds them, so undo outlives a reload. */

import type { Pair } from "../../api/networks";

export interface Edit {
  action: "add" | "delete" | "reverse";
  from: string;
  to: string;
}

const ACTIONS = ["add", "delete", "reverse"] as const;

/** As `a3-5.r0-2`: an action's first letter, and the places of the arc's two variables. */
export function writeEdits(edits: readonly Edit[], variables: readonly string[]): string | null {
  const write = ({ action, from, to }: Edit): string =>
    `${action.charAt(0)}${variables.indexOf(from)}-${variables.indexOf(to)}`;
  return edits.map(write).join(".") || null;
}

export function readEdits(text: string | null, variables: readonly string[]): Edit[] {
  return [...(text ?? "").matchAll(/([adr])(\d+)-(\d+)/g)].flatMap(([, letter, first, second]) => {
    const action = ACTIONS.find((each) => each.charAt(0) === letter);
    const [from, to] = [variables[Number(first)], variables[Number(second)]];
    return action && from !== undefined && to !== undefined ? [{ action, from, to }] : [];
  });
}

export function applyEdits(arcs: readonly Pair[], edits: readonly Edit[]): Pair[] {
  return edits.reduce(
    (current: Pair[], { action, from, to }): Pair[] => {
      const others = current.filter(([parent, child]) => parent !== from || child !== to);
      if (action === "delete") return others;
      return [...others, action === "add" ? [from, to] : [to, from]];
    },
    [...arcs],
  );
}

/** What drawing an arc means: nothing if it is there, a reversal if its opposite is. */
export function connection(arcs: readonly Pair[], from: string, to: string): Edit | null {
  const has = (a: string, b: string): boolean =>
    arcs.some(([parent, child]) => parent === a && child === b);
  if (from === to || has(from, to)) return null;
  return has(to, from) ? { action: "reverse", from: to, to: from } : { action: "add", from, to };
}

export function wordEdit({ action, from, to }: Edit): string {
  if (action === "reverse") return `Reversed to ${to} → ${from}`;
  return `${action === "add" ? "Added" : "Deleted"} ${from} → ${to}`;
}
