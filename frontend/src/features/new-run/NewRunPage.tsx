import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function NewRunPage(): ReactElement {
  return <Page title="New run">{null}</Page>;
}
