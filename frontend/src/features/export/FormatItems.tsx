import { Menu, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";

import { Loaded } from "../../components/Loaded";
import { useFormats } from "./useExport";

const GROUPS = [
  { label: "With probability tables", hasTables: true },
  { label: "Arcs only", hasTables: false },
];

export function FormatItems({ onPick }: { onPick: (format: string) => void }): ReactNode {
  return (
    <Loaded query={useFormats()}>
      {(formats) =>
        GROUPS.map(({ label, hasTables }) => (
          <Fragment key={label}>
            <Menu.Label>{label}</Menu.Label>
            {formats
              .filter((format) => format.has_tables === hasTables)
              .map(({ name, title, suffix }) => (
                <Menu.Item
                  key={name}
                  onClick={() => onPick(name)}
                  rightSection={
                    <Text size="xs" c="dimmed" span>
                      {suffix}
                    </Text>
                  }
                >
                  {title}
                </Menu.Item>
              ))}
          </Fragment>
        ))
      }
    </Loaded>
  );
}
