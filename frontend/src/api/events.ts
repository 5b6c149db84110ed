import { useEffect, useMemo, useState } from "react";

import { queryClient } from "./queryClient";
import type { Snapshot } from "./runs";
import { RunStream } from "./stream";

const NONE: readonly Snapshot[] = [];

const stream = new RunStream(
  (runId) => void queryClient.invalidateQueries({ queryKey: ["runs", runId], exact: true }),
);

/** Each run's snapshots from its start, growing while it runs, at most once per `interval` ms. */
export function useSnapshots(runIds: readonly string[], interval = 200): (readonly Snapshot[])[] {
  const key = runIds.join();
  const ids = useMemo(() => (key ? key.split(",") : []), [key]);
  const [seen, setSeen] = useState(new Map<string, readonly Snapshot[]>());

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let due = 0;
    function show(): void {
      timer = undefined;
      const latest = new Map(ids.map((id) => [id, stream.snapshots(id)]));
      // The empty network at the start must not hold up the first real one.
      if ([...latest.values()].some(({ length }) => length > 1)) due = performance.now() + interval;
      setSeen(latest);
    }
    const schedule = (): void => {
      timer ??= setTimeout(show, Math.max(due - performance.now(), 20));
    };
    const unwatch = stream.watch(ids, schedule);
    schedule();
    return () => {
      clearTimeout(timer);
      unwatch();
    };
  }, [ids, interval]);

  return useMemo(() => ids.map((id) => seen.get(id) ?? NONE), [ids, seen]);
}
