import { Button, Menu } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { TbCheck, TbHistory } from "react-icons/tb";
import { Link, useNavigate } from "react-router";

import type { Dataset } from "../../api/datasets";
import { MoreMenu } from "../../components/buttons";
import { askName, confirmDeleteWithNetworks } from "../../components/confirm";
import { downloadJson } from "../../components/download";
import { plural } from "../../components/format";
import { Hint } from "../../components/text";
import { useDeleteDataset, useRename } from "./changes";
import { describeChange } from "./choices";
import type { PreparingProps } from "./usePreparing";

export function DatasetMenu({ dataset }: { dataset: Dataset }): ReactElement {
  const navigate = useNavigate();
  const rename = useRename(dataset.id);
  const remove = useDeleteDataset(dataset.id, () => navigate("/"));
  const { id, name, preparation } = dataset;
  const loss = "Its runs, experiments, knowledge and reference go with it.";
  return (
    <MoreMenu
      label="More about this dataset"
      onDelete={() => confirmDeleteWithNetworks([id], name, loss, remove)}
    >
      <Menu.Item component={Link} to={`/experiments/new?dataset=${id}`}>
        New experiment
      </Menu.Item>
      <Menu.Item component="a" href={`/api/datasets/${id}/file`} download>
        Download the file
      </Menu.Item>
      <Menu.Item onClick={() => downloadJson(preparation, "preparation.json")}>
        Download the preparation
      </Menu.Item>
      <Menu.Divider />
      <Menu.Item onClick={() => askName("Rename the dataset", name, rename.mutateAsync)}>
        Rename…
      </Menu.Item>
    </MoreMenu>
  );
}

export function Versions({ dataset: { versions }, change }: PreparingProps): ReactNode {
  if (versions.length < 2) return null;
  const items = versions.map(({ id, version, rows, variable_count, preparation }, place) => (
    <Menu.Item
      key={id}
      rightSection={place === versions.length - 1 && <TbCheck size={15} />}
      onClick={() => change.apply(preparation)}
    >
      Version {version}: {describeChange(versions[place - 1]?.preparation, preparation)}
      <Hint>
        {plural(rows, "row")}, {plural(variable_count, "variable")}
      </Hint>
    </Menu.Item>
  ));
  return (
    <Menu width={340}>
      <Menu.Target>
        <Button variant="default" size="compact-xs" leftSection={<TbHistory size={14} />}>
          Version {versions.length}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={400} style={{ overflowY: "auto", overflowWrap: "anywhere" }}>
        <Menu.Label>Choose a version to go back to. Earlier runs keep theirs.</Menu.Label>
        {items.reverse()}
      </Menu.Dropdown>
    </Menu>
  );
}
