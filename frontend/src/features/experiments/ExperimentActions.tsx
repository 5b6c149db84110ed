import { Button, Menu } from "@mantine/core";
import type { ReactElement } from "react";
import { TbDownload, TbPlayerPlayFilled, TbPlayerStopFilled, TbTrash } from "react-icons/tb";
import { Link } from "react-router";

import { isLive } from "../../api/runs";
import { Dropdown, IconButton } from "../../components/buttons";
import { confirmDeleteWithNetworks } from "../../components/confirm";
import { plural } from "../../components/format";
import { useDeleteExperiment, useSteer, type Experiment } from "./queries";

const EXPORTS = { report: "HTML report with CSV files", iohanalyzer: "Traces for IOHanalyzer" };

export function ExperimentActions({ experiment }: { experiment: Experiment }): ReactElement {
  const { id, name, series } = experiment;
  const [stop, resume, remove] = [useSteer("stop"), useSteer("continue"), useDeleteExperiment()];
  const live = series.filter((member) => isLive(member.progress));
  const unfinished = series.filter((member) => member.progress.finished !== member.progress.total);
  const total = series.reduce((sum, { progress }) => sum + progress.total, 0);
  const runs = plural(total, "run");
  const loss =
    series.length > 1
      ? `The whole study will go: ${plural(series.length, "experiment")} with ${runs}.`
      : `Its ${runs} will go too.`;
  return (
    <>
      {live.length > 0 ? (
        <Button
          leftSection={<TbPlayerStopFilled size={14} />}
          loading={stop.isPending}
          onClick={() => stop.mutate(live)}
        >
          Stop
        </Button>
      ) : (
        unfinished.length > 0 && (
          <Button
            leftSection={<TbPlayerPlayFilled size={14} />}
            loading={resume.isPending}
            onClick={() => resume.mutate(unfinished)}
          >
            Continue
          </Button>
        )
      )}
      <Dropdown
        button={
          <Button variant="default" leftSection={<TbDownload size={14} />}>
            Export
          </Button>
        }
      >
        {Object.entries(EXPORTS).map(([format, words]) => (
          <Menu.Item
            key={format}
            component="a"
            href={`/api/experiments/${id}/export?format=${format}&measure=${experiment.measure.name}`}
            download
          >
            {words}
          </Menu.Item>
        ))}
      </Dropdown>
      <Button variant="default" component={Link} to={`/experiments/new?from=${id}`}>
        Vary it
      </Button>
      <IconButton
        icon={TbTrash}
        label="Delete the experiment"
        variant="default"
        size={36}
        loading={remove.isPending}
        onClick={() => confirmDeleteWithNetworks([id], `“${name}”`, loss, () => remove.mutate(id))}
      />
    </>
  );
}
