import { useCallback, useSyncExternalStore } from "react";
import { useLocation, useNavigate } from "react-router";

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Changes query parameters in place; null removes one. */
export function useUrlChange(): (changes: Record<string, string | null>) => void {
  const navigate = useNavigate();
  return useCallback(
    (changes) => {
      const parameters = new URLSearchParams(location.search);
      for (const [name, value] of Object.entries(changes)) {
        if (value === null) parameters.delete(name);
        else parameters.set(name, value);
      }
      const search = parameters.size ? `?${parameters}` : "";
      // The router follows a moment later, and a switch that waited for it would flick back.
      history.replaceState(history.state, "", location.pathname + search);
      for (const listener of listeners) listener();
      void navigate({ search }, { replace: true, preventScrollReset: true });
    },
    [navigate],
  );
}

/** State that lives in the address, so that a view can be reloaded and shared. */
export function useUrlState(name: string): [string | null, (value: string | null) => void] {
  useLocation(); // To draw again after a link, or Back.
  const read = (): string | null => new URLSearchParams(location.search).get(name);
  const current = useSyncExternalStore(subscribe, read);
  const change = useUrlChange();
  return [current, useCallback((value) => change({ [name]: value }), [change, name])];
}

/** One of `choices`; the first where the address names none of them. */
export function useUrlChoice<Choice extends string>(
  name: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: string | null) => void] {
  const [value, setValue] = useUrlState(name);
  return [
    choices.find((choice) => choice === value) ?? choices[0],
    (choice) => setValue(choice === choices[0] ? null : choice),
  ];
}
