import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function ComparePage(): ReactElement {
  return <Page title="Compare">{null}</Page>;
}
