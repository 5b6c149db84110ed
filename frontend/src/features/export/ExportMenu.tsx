import { Button, Menu, type ButtonProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { TbDownload } from "react-icons/tb";

import { api } from "../../api/client";
import { useCatalogue } from "../../api/queryClient";
import { Dropdown } from "../../components/buttons";
import { download } from "../../components/download";
import { Loaded } from "../../components/Loaded";
import { Hint } from "../../components/text";
import { fileNameIn, type FileCall, type Files } from "./files";

const GROUPS = [
  { label: "With probability tables", hasTables: true },
  { label: "Arcs only", hasTables: false },
];

const MARK_FORMATS = [
  { name: "tetrad", title: "PAG for Tetrad", suffix: ".txt" },
  { name: "dagitty", title: "PAG for dagitty", suffix: ".dagitty" },
] as const;

interface ExportMenuProps extends ButtonProps {
  files: Files;
  "aria-label"?: string;
}

export function ExportMenu({ files, ...button }: ExportMenuProps): ReactElement {
  const { caption, network, report, marks } = files;
  // Fetched rather than linked to, so that a refusal shows as a message and not as a file.
  const save = useMutation({
    async mutationFn(ask: () => FileCall) {
      const { data, response } = await ask();
      download(data as Blob, fileNameIn(response.headers.get("Content-Disposition")));
    },
  });
  const look = {
    variant: "default",
    leftSection: <TbDownload size={16} />,
    loading: save.isPending,
    ...button,
  };
  return (
    <Dropdown width={250} button={<Button {...look}>Export</Button>}>
      {report && (
        <>
          <Menu.Item onClick={() => save.mutate(report)}>
            Report
            <Hint>One HTML file that needs no other</Hint>
          </Menu.Item>
          <Menu.Divider />
        </>
      )}
      {caption && (
        <Menu.Label c="var(--mantine-color-text)" fw={600}>
          {caption}
        </Menu.Label>
      )}
      <FormatItems onPick={(format) => save.mutate(() => network(format))} />
      {marks && (
        <FormatGroup
          label="With hidden causes allowed"
          formats={MARK_FORMATS}
          onPick={(format) => save.mutate(() => marks(format))}
        />
      )}
    </Dropdown>
  );
}

function FormatItems({ onPick }: { onPick: (format: string) => void }): ReactNode {
  const query = useCatalogue("formats", () => api.GET("/api/formats"));
  return (
    <Loaded query={query}>
      {(formats) =>
        GROUPS.map(({ label, hasTables }) => (
          <FormatGroup
            key={label}
            {...{ label, onPick }}
            formats={formats.filter((format) => format.has_tables === hasTables)}
          />
        ))
      }
    </Loaded>
  );
}

interface FormatGroupProps<Name> {
  label: string;
  formats: readonly { name: Name; title: string; suffix: string }[];
  onPick: (format: Name) => void;
}

function FormatGroup<Name extends string>(props: FormatGroupProps<Name>): ReactElement {
  return (
    <>
      <Menu.Label>{props.label}</Menu.Label>
      {props.formats.map(({ name, title, suffix }) => (
        <Menu.Item
          key={name}
          onClick={() => props.onPick(name)}
          rightSection={<Hint span>{suffix}</Hint>}
        >
          {title}
        </Menu.Item>
      ))}
    </>
  );
}
