import { Button, Paper, Stack, TextInput, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { TbLogout } from "react-icons/tb";

import { api, type Schemas } from "../../api/client";
import { queryClient, type Mutation } from "../../api/queryClient";
import { IconButton } from "../../components/buttons";
import { Loaded } from "../../components/Loaded";
import { Hint } from "../../components/text";

/** The sign-in page stands in for any other at its address, so a shared link survives it. */
export function SessionGate({ children }: { children: ReactNode }): ReactElement {
  return (
    <Loaded query={useSession()}>{(session) => (session.signed_in ? children : <SignIn />)}</Loaded>
  );
}

function SignIn(): ReactElement {
  const signIn = useSignIn();
  useDocumentTitle("Sign in · Antecede");
  return (
    <Paper withBorder p="xl" maw={400} mx="auto" mt="12vh">
      <form action={(form) => signIn.mutate(String(form.get("token")))}>
        <Stack>
          <Title order={1}>Sign in</Title>
          <Hint size="sm">
            This server is shared. Whoever runs it has the token: it is the value of ANTECEDE_TOKEN.
          </Hint>
          <TextInput
            type="password"
            name="token"
            label="Token"
            autoComplete="current-password"
            error={signIn.error?.message}
            required
            withAsterisk={false}
            autoFocus
          />
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
    </Paper>
  );
}

export function SignOut(): ReactNode {
  const session = useSession().data;
  const signOut = useSignOut();
  if (!session?.token_required || !session.signed_in) return null;
  const look = { variant: "default", size: "lg" };
  return <IconButton {...look} icon={TbLogout} label="Sign out" onClick={() => signOut.mutate()} />;
}

function useSession(): UseQueryResult<Schemas["SessionState"]> {
  return useQuery({
    queryKey: ["session"],
    queryFn: () => api.GET("/api/session"),
    staleTime: 60_000,
  });
}

function useSignIn(): Mutation<string> {
  return useMutation({
    meta: { inline: true },
    mutationFn: (token) => api.POST("/api/session", { body: { token } }),
    onSuccess: () => queryClient.invalidateQueries(),
  });
}

function useSignOut(): Mutation {
  return useMutation({
    mutationFn: () => api.DELETE("/api/session"),
    // A fresh page holds none of the data that was seen while signed in.
    onSuccess: () => location.assign("/"),
  });
}
