import { Group, Slider } from "@mantine/core";
import { useEffect, useState, type ReactElement } from "react";
import { TbPlayerPauseFilled, TbPlayerPlayFilled } from "react-icons/tb";

import type { Snapshot } from "../../api/runs";
import { IconButton, SmallButton } from "../../components/buttons";
import { plural } from "../../components/format";
import { Hint } from "../../components/text";
import { usePhases } from "./phases";

const REPLAY_MS = 10_000;
const SHORTEST_FRAME_MS = 70;
const LONGEST_FRAME_MS = 400;

interface Replay {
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

interface ReplayBarProps {
  replay: Replay;
  shown: Snapshot | undefined;
  live: boolean;
}

export function ReplayBar({ replay, shown, live }: ReplayBarProps): ReactElement {
  const { step, last, playing, seek, toggle } = replay;
  const phases = usePhases();
  const where = shown ? `${phases(shown.phase).title} · ${wordProgress(shown)}` : "";
  return (
    <Group gap="sm" wrap="nowrap">
      <IconButton
        icon={playing ? TbPlayerPauseFilled : TbPlayerPlayFilled}
        label={playing ? "Pause the replay" : "Replay the search"}
        variant="light"
        radius="xl"
        disabled={last === 0}
        onClick={toggle}
      />
      <Slider
        flex={1}
        size="sm"
        thumbSize={14}
        thumbLabel="Replay"
        thumbValueText={where}
        label={null}
        max={Math.max(last, 1)}
        value={step ?? last}
        disabled={last === 0}
        onChange={seek}
      />
      <Hint w={190} ta="right" visibleFrom="xs" truncate>
        {where}
      </Hint>
      <SmallButton size="compact-xs" disabled={step === null} onClick={() => seek(last)}>
        {live ? "Live" : "End"}
      </SmallButton>
    </Group>
  );
}

function wordProgress({ phase, round, evaluations }: Snapshot): string {
  return phase === "gaps" ? `round ${round}` : plural(evaluations, "evaluation");
}
