import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function ExperimentPage(): ReactElement {
  return <Page title="Experiment">{null}</Page>;
}
