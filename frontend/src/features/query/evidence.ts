/** A map, because variables can be called anything, "constructor" included. */
export type Evidence = ReadonlyMap<string, string>;
type Marginal = Record<string, number>;

/** The evidence in an address. What does not fit this run's states is passed over. */
export function parseEvidence(text: string | null, states: Record<string, string[]>): Evidence {
  const known = new Map(Object.entries(states));
  const pairs = [...new URLSearchParams(text ?? "")];
  return new Map(pairs.filter(([variable, state]) => known.get(variable)?.includes(state)));
}

/** The address's text after a click on a state, which sets it or else takes it back. */
export function toggled(evidence: Evidence, variable: string, state: string): string | null {
  const next = new Map(evidence);
  if (next.get(variable) === state) next.delete(variable);
  else next.set(variable, state);
  return new URLSearchParams([...next]).toString() || null;
}

/** The share of probability that the evidence has moved between a variable's states. */
export function shift(prior: Marginal = {}, posterior: Marginal = prior): number {
  const moves = Object.entries(prior).map(([state, chance]) =>
    Math.abs((posterior[state] ?? 0) - chance),
  );
  return moves.reduce((sum, move) => sum + move, 0) / 2;
}

/** The variables whose names hold `search`: the selected one, then by rank, then by name. */
export function arranged(
  variables: readonly string[],
  search: string,
  selected: string | null,
  rank: (variable: string) => number,
): string[] {
  const wanted = search.trim().toLowerCase();
  return variables
    .filter((name) => name.toLowerCase().includes(wanted))
    .map((name) => ({ name, rank: name === selected ? 2 : rank(name) }))
    .sort((a, b) => b.rank - a.rank || a.name.localeCompare(b.name, "en", { numeric: true }))
    .map(({ name }) => name);
}
