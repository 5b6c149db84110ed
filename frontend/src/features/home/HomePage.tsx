import type { ReactElement } from "react";

import { Page } from "../../components/Page";

export function HomePage(): ReactElement {
  return <Page title="Home">{null}</Page>;
}
