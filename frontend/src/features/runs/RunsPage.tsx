import { Paper } from "@mantine/core";
import type { ReactElement } from "react";

import { Page } from "../../components/Page";
import { RunsTable } from "./RunsTable";

export function RunsPage(): ReactElement {
  return (
    <Page title="Runs" subtitle="The runs of an experiment are on that experiment's page.">
      <Paper withBorder p="md">
        <RunsTable />
      </Paper>
    </Page>
  );
}
