import { useState } from "react";

interface Ticks {
  /** On any page of the list, in the order of ticking. */
  all: string[];
  shown: string[];
  set: (ids: readonly string[]) => void;
}

/** The ticked rows of a paged list. A row that leaves the page where it was ticked loses its tick. */
export function useTicks(page: string, shownIds: readonly string[]): Ticks {
  const [ticks, setTicks] = useState(new Map<string, string>());
  const kept = [...ticks].filter(([id, where]) => where !== page || shownIds.includes(id));
  if (kept.length < ticks.size) setTicks(new Map(kept));
  const all = kept.map(([id]) => id);
  return {
    all,
    shown: all.filter((id) => shownIds.includes(id)),
    set: (ids) => setTicks(new Map(ids.map((id) => [id, ticks.get(id) ?? page]))),
  };
}
