import { Menu, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";

import { api, unwrap } from "../../api/client";
import { Loaded } from "../../components/Loaded";

const GROUPS = [
  { label: "With probability tables", hasTables: true },
  { label: "Arcs only", hasTables: false },
];

export function FormatItems({ onPick }: { onPick: (format: string) => void }): ReactNode {
  const query = useQuery({
    queryKey: ["formats"],
    queryFn: async () => (await unwrap(api.GET("/api/formats"))).items,
    staleTime: Infinity,
  });
  return (
    <Loaded query={query}>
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
