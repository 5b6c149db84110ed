import { useEffect, useState } from "react";

const REPLAY_MS = 10_000;
const SHORTEST_FRAME_MS = 70;
const LONGEST_FRAME_MS = 400;

export interface Replay {
  /** The snapshot being shown, or null while the page follows the latest. */
  step: number | null;
  last: number;
  playing: boolean;
  seek: (step: number) => void;
  toggle: () => void;
}

export function useReplay(snapshotCount: number): Replay {
  const last = Math.max(snapshotCount - 1, 0);
  const [state, setState] = useState<{ step: number; playing: boolean } | null>(null);
  const playing = state?.playing ?? false;

  useEffect(() => {
    if (!playing) return;
    const frame = Math.min(Math.max(REPLAY_MS / last, SHORTEST_FRAME_MS), LONGEST_FRAME_MS);
    const stride = Math.max(1, Math.round((last * frame) / REPLAY_MS));
    const timer = setInterval(
      () =>
        setState((now) =>
          now && now.step + stride < last ? { ...now, step: now.step + stride } : null,
        ),
      frame,
    );
    return () => clearInterval(timer);
  }, [playing, last]);

  return {
    step: state?.step ?? null,
    last,
    playing,
    seek: (step) => setState(step < last ? { step, playing: false } : null),
    toggle: () => setState({ step: state?.step ?? 0, playing: !playing }),
  };
}
