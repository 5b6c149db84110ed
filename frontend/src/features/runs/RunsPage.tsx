import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function RunsPage(): ReactElement {
  return <Page title="Runs">{null}</Page>;
}
