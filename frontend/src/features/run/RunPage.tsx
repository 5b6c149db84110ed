import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function RunPage(): ReactElement {
  return <Page title="Run">{null}</Page>;
}
