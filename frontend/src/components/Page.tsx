import { Anchor, Box, Breadcrumbs, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactElement, ReactNode } from "react";
import { Link } from "react-router";

interface PageProps {
  title: string;
  /** Links to the pages above this one. */
  trail?: { label: string; to: string }[];
  /** Drawn beside the title, such as a status. */
  badge?: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** Use the whole window, for graphs. */
  wide?: boolean;
  children: ReactNode;
}

export function Page(props: PageProps): ReactElement {
  const { title, trail, badge, subtitle, actions, wide, children } = props;
  useDocumentTitle(`${title} · Antecede`);
  return (
    <Stack gap="md" maw={wide ? undefined : 1180} mx="auto">
      <Group justify="space-between" align="flex-end" gap="sm">
        <Box miw={0} flex="1 1 320px">
          {trail && (
            <Breadcrumbs separatorMargin={6} mb={4}>
              {trail.map(({ label, to }) => (
                <Anchor key={to} component={Link} to={to} size="sm" truncate maw={280}>
                  {label}
                </Anchor>
              ))}
            </Breadcrumbs>
          )}
          <Group gap="xs">
            <Title order={1}>{title}</Title>
            {badge}
          </Group>
          {subtitle && (
            <Text component="div" c="dimmed" size="sm" mt={2}>
              {subtitle}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}
