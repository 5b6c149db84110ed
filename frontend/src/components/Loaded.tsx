import { Alert, Button, Group, Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { TbAlertTriangle } from "react-icons/tb";
import { Link } from "react-router";

import { isGone } from "../api/client";
import { labelsOf, type Dataset } from "../api/datasets";
import type { Network } from "../api/networks";
import type { Run } from "../api/runs";
import { SmallButton } from "./buttons";
import { EmptyState } from "./EmptyState";
import { Hint } from "./text";
import { Labels } from "./variableLabels";

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Draws a query's data, or its wait, or its error. Old data stays up if a refresh fails. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (isGone(query.error)) {
    const home = (
      <Button component={Link} to="/" variant="default">
        Go to Home
      </Button>
    );
    return (
      <EmptyState title="Not found" action={home}>
        {query.error?.message}
      </EmptyState>
    );
  }
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorAlert error={query.error} onRetry={() => void query.refetch()} />;
  return <Waiting />;
}

/** What a page is about. Its variables go by their labels, and another subject starts afresh. */
export function Subject<Data extends Dataset | Run | Network>(props: LoadedProps<Data>): ReactNode {
  return (
    <Loaded query={props.query}>
      {(data) => (
        <Labels key={data.id} value={"labels" in data ? data.labels : labelsOf(data)}>
          {props.children(data)}
        </Labels>
      )}
    </Loaded>
  );
}

export function Waiting({ children = "Loading…" }: { children?: ReactNode }): ReactElement {
  return (
    <Group justify="center" gap="sm" py="xl" role="status">
      <Loader size="sm" />
      <Hint size="sm">{children}</Hint>
    </Group>
  );
}

interface ErrorAlertProps {
  error: Error | null;
  onRetry?: () => void;
}

export function ErrorAlert({ error, onRetry }: ErrorAlertProps): ReactNode {
  if (!error) return null;
  return (
    <Alert color="red" icon={<TbAlertTriangle size={18} />}>
      <Group justify="space-between" gap="xs" style={{ overflowWrap: "anywhere" }}>
        {error.message}
        {onRetry && (
          <SmallButton size="compact-sm" onClick={onRetry}>
            Try again
          </SmallButton>
        )}
      </Group>
    </Alert>
  );
}
