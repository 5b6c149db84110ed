import { notifications } from "@mantine/notifications";
import { MutationCache, QueryClient } from "@tanstack/react-query";

import { ApiError } from "./client";

function mayPass(error: Error): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

export const queryClient = new QueryClient({
  // A failed change is announced, unless its form shows the error: `meta: { inline: true }`.
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (mutation.meta?.inline) return;
      notifications.show({ color: "red", message: error.message, autoClose: 12_000 });
    },
  }),
  // The server is usually on this machine, so the browser's idea of "offline" says nothing.
  defaultOptions: {
    queries: { networkMode: "always", retry: (failures, error) => failures < 2 && mayPass(error) },
    mutations: { networkMode: "always" },
  },
});
