import { Button, Menu, Text } from "@mantine/core";
import { IconCheck, IconHistory } from "@tabler/icons-react";
import type { ReactNode } from "react";

import { plural } from "../../components/format";
import { describeChange } from "./choices";
import type { PreparingProps } from "./usePreparing";

export function Versions({ dataset: { versions }, change }: PreparingProps): ReactNode {
  if (versions.length < 2) return null;
  const items = versions.map(({ id, version, rows, variable_count, preparation }, place) => (
    <Menu.Item
      key={id}
      rightSection={place === versions.length - 1 && <IconCheck size={15} />}
      onClick={() => change.apply(preparation)}
    >
      Version {version}: {describeChange(versions[place - 1]?.preparation, preparation)}
      <Text size="xs" c="dimmed">
        {plural(rows, "row")}, {plural(variable_count, "variable")}
      </Text>
    </Menu.Item>
  ));
  return (
    <Menu width={340}>
      <Menu.Target>
        <Button variant="default" size="compact-xs" leftSection={<IconHistory size={14} />}>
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
