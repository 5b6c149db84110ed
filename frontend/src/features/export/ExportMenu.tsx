import { Button, Menu, Text, type ButtonProps } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";

import { unwrap } from "../../api/client";
import { download } from "../../components/download";
import { fileNameIn } from "./fileName";
import type { FileCall, Files } from "./files";
import { FormatItems } from "./FormatItems";

interface ExportMenuProps extends ButtonProps {
  files: Files;
  "aria-label"?: string;
}

export function ExportMenu({ files, ...button }: ExportMenuProps): ReactElement {
  const { caption, network, report } = files;
  // Fetched rather than linked to, so that a refusal shows as a message and not as a file.
  const save = useMutation({
    async mutationFn(ask: () => FileCall) {
      const call = ask();
      const content = await unwrap<Blob>(call);
      download(content, fileNameIn((await call).response.headers.get("Content-Disposition")));
    },
  });
  return (
    <Menu position="bottom-end" width={250}>
      <Menu.Target>
        <Button
          variant="default"
          leftSection={<IconDownload size={16} />}
          loading={save.isPending}
          {...button}
        >
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="85vh" style={{ overflowY: "auto" }}>
        {report && (
          <>
            <Menu.Item onClick={() => save.mutate(report)}>
              Report
              <Text size="xs" c="dimmed">
                One HTML file that needs no other
              </Text>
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
      </Menu.Dropdown>
    </Menu>
  );
}
