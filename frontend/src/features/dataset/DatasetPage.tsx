import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function DatasetPage(): ReactElement {
  return <Page title="Dataset">{null}</Page>;
}
