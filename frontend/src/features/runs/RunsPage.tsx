import { Paper } from "@mantine/core";
import type { ReactElement } from "react";

import { Page } from "../../components/Page";
import { RunsTable } from "./RunsTable";

export function RunsPage(): ReactElement {
  return (
    <Page
      title="Runs"
      subtitle="Every search started by itself. An experiment's runs are on its own page."
    >
      <Paper withBorder p="md">
        <RunsTable />
      </Paper>
    </Page>
  );
}
