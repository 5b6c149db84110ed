import { Button, Menu, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import type { ReactElement } from "react";

import type { Run } from "../../api/runs";
import { useThreshold } from "../confidence/useConfidence";
import { FormatItems } from "./FormatItems";
import { useExport } from "./useExport";

export function ExportMenu({ run }: { run: Run }): ReactElement {
  const save = useExport(run.id);
  const threshold = useThreshold();
  return (
    <Menu position="bottom-end" width={250}>
      <Menu.Target>
        <Button
          variant="default"
          leftSection={<IconDownload size={16} />}
          disabled={!run.result}
          loading={save.isPending}
        >
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => save.mutate({ threshold })}>
          Report
          <Text size="xs" c="dimmed">
            One HTML file, with all it takes to repeat the run
          </Text>
        </Menu.Item>
        <Menu.Divider />
        <FormatItems onPick={(format) => save.mutate({ format })} />
      </Menu.Dropdown>
    </Menu>
  );
}
