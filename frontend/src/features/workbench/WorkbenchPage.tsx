import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function WorkbenchPage(): ReactElement {
  return <Page title="Workbench">{null}</Page>;
}
