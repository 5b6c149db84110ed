import { Button } from "@mantine/core";
import type { ReactElement } from "react";
import { Link, useRouteError } from "react-router";

import { EmptyState } from "../components/EmptyState";
import { Page } from "../components/Page";

export function NotFound(): ReactElement {
  return (
    <Page title="Page not found">
      <EmptyState
        title="There is nothing at this address"
        action={
          <Button component={Link} to="/">
            Go to Home
          </Button>
        }
      >
        Check the link, or start again from Home.
      </EmptyState>
    </Page>
  );
}

export function Crashed(): ReactElement {
  const error = useRouteError();
  return (
    <Page title="This page stopped working">
      <EmptyState
        title={error instanceof Error ? error.message : "Something unexpected happened"}
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Your datasets and runs are safe on the server. Reloading usually mends this.
      </EmptyState>
    </Page>
  );
}
