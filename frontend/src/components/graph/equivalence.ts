import { arcKey, depths, parentsOf, type GraphArc } from "./arcs";

/**
 * Keys of the arcs that some equivalent network points the other way, by Chickering's (1995)
 * labelling: a child's arcs are settled from those of its latest parent.
 */
export function reversibleArcs(arcs: readonly GraphArc[]): Set<string> {
  const parents = parentsOf(arcs);
  const depth = depths(parents.keys(), arcs);
  const byDepth = (a: string, b: string): number => (depth.get(a) ?? 0) - (depth.get(b) ?? 0);
  const compelled = new Map<string, Set<string>>();
  const reversible = new Set<string>();
  for (const [child, own] of [...parents].sort(([a], [b]) => byDepth(a, b))) {
    const latest = [...own].sort(byDepth).at(-1) ?? "";
    const inherited = compelled.get(latest) ?? new Set<string>();
    const allCompelled =
      [...inherited].some((above) => !own.has(above)) ||
      [...own].some((other) => other !== latest && !parents.get(latest)?.has(other));
    compelled.set(child, allCompelled ? own : inherited);
    if (allCompelled) continue;
    for (const parent of own) if (!inherited.has(parent)) reversible.add(arcKey(parent, child));
  }
  return reversible;
}

/** The network's equivalence class: reversible arcs lose their arrowheads. */
export function equivalenceClass(arcs: readonly GraphArc[]): GraphArc[] {
  const reversible = reversibleArcs(arcs);
  return arcs.map((arc) => ({ ...arc, undirected: reversible.has(arcKey(arc.from, arc.to)) }));
}
