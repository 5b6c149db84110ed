import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function ExperimentsPage(): ReactElement {
  return <Page title="Experiments">{null}</Page>;
}
