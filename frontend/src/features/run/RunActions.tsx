import { Button, Group, Menu } from "@mantine/core";
import type { ReactElement } from "react";
import { TbPlayerStopFilled, TbRefresh } from "react-icons/tb";
import { Link, useNavigate } from "react-router";

import { useOpenNetwork } from "../../api/networks";
import {
  isLive,
  repeatOf,
  sameSettings,
  useStartRun,
  useStopRun,
  wordRepeat,
  type Run,
} from "../../api/runs";
import { MoreMenu } from "../../components/buttons";
import { formatPercent } from "../../components/format";
import { useThreshold } from "../confidence/useConfidence";
import { ExportMenu } from "../export/ExportMenu";
import { runFiles, type Averaged } from "../export/files";
import { renameRun, useDeleteRuns } from "../runs/changes";

interface RunActionsProps {
  run: Run;
  title: string;
  replaying: boolean;
  averaged: Averaged | undefined;
}

export function RunActions({ run, title, replaying, averaged }: RunActionsProps): ReactElement {
  const navigate = useNavigate();
  const stop = useStopRun();
  const start = useStartRun();
  const remove = useDeleteRuns(() => navigate(`/datasets/${run.dataset_id}`));
  const open = useOpenNetwork();
  const threshold = useThreshold();
  const caption = averaged
    ? `The averaged network at ${formatPercent(averaged.threshold, 0)}`
    : isLive(run)
      ? "The best network so far"
      : replaying
        ? "The final network, not the replayed one"
        : undefined;
  return (
    <Group gap={6}>
      {!isLive(run) &&
        run.network_id &&
        (averaged ? (
          <Button
            loading={open.isPending}
            onClick={() => open.mutate({ run_id: run.id, ...averaged })}
          >
            Use the averaged network
          </Button>
        ) : (
          <Button component={Link} to={`/networks/${run.network_id}`}>
            Use the network
          </Button>
        ))}
      {isLive(run) ? (
        <Button
          color="red"
          leftSection={<TbPlayerStopFilled size={15} />}
          loading={stop.isPending || run.stop_requested}
          onClick={() => stop.mutate(run.id)}
        >
          Stop
        </Button>
      ) : (
        <Button
          variant="default"
          leftSection={<TbRefresh size={16} />}
          title={wordRepeat(run)}
          loading={start.isPending}
          onClick={() => start.mutate(repeatOf(run))}
        >
          Run again
        </Button>
      )}
      <ExportMenu
        files={{ ...runFiles(run.id, threshold, averaged), caption }}
        disabled={!run.result}
      />
      <MoreMenu onDelete={!run.experiment_id && (() => remove([run.id], `“${title}”`))}>
        <Menu.Item onClick={() => start.mutate({ ...sameSettings(run), seed: undefined })}>
          Run with another seed
        </Menu.Item>
        <Menu.Item component={Link} to={`/datasets/${run.dataset_id}/new-run?from=${run.id}`}>
          Run with other settings…
        </Menu.Item>
        <Menu.Item component={Link} to={`/runs/${run.id}/workbench`}>
          Open the workbench
        </Menu.Item>
        <Menu.Divider />
        <Menu.Item onClick={() => renameRun(run)}>Rename…</Menu.Item>
      </MoreMenu>
    </Group>
  );
}
