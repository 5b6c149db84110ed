import { ActionIcon, Button, Group, Slider, Text } from "@mantine/core";
import { IconPlayerPauseFilled, IconPlayerPlayFilled } from "@tabler/icons-react";
import type { ReactElement } from "react";

import type { Snapshot } from "../../api/runs";
import { plural } from "../../components/format";
import { usePhases } from "./phases";
import type { Replay } from "./useReplay";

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
      <ActionIcon
        variant="light"
        radius="xl"
        aria-label={playing ? "Pause the replay" : "Replay the search"}
        title={playing ? "Pause the replay" : "Replay the search"}
        disabled={last === 0}
        onClick={toggle}
      >
        {playing ? <IconPlayerPauseFilled size={14} /> : <IconPlayerPlayFilled size={14} />}
      </ActionIcon>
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
      <Text size="xs" c="dimmed" w={190} ta="right" visibleFrom="xs" truncate>
        {where}
      </Text>
      <Button
        size="compact-xs"
        variant="default"
        disabled={step === null}
        onClick={() => seek(last)}
      >
        {live ? "Live" : "End"}
      </Button>
    </Group>
  );
}

function wordProgress({ phase, round, evaluations }: Snapshot): string {
  return phase === "gaps" ? `round ${round}` : plural(evaluations, "evaluation");
}
