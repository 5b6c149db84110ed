import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function NewExperimentPage(): ReactElement {
  return <Page title="New experiment">{null}</Page>;
}
