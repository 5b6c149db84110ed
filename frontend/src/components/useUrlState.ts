import { useCallback, useSyncExternalStore } from "react";
import { useLocation } from "react-router";

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Changes query parameters in place; null removes one. The router is not told, since it would draw
 * the whole page again, so read them with the hooks below and not with its own.
 */
export function changeUrl(changes: Record<string, string | null>): void {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) parameters.delete(name);
    else parameters.set(name, value);
  }
  const search = parameters.size ? `?${parameters}` : "";
  history.replaceState(history.state, "", location.pathname + search);
  for (const listener of listeners) listener();
}

export function useUrl<Value extends string | null>(
  read: (parameters: URLSearchParams) => Value,
): Value {
  useLocation(); // To draw again after a link, or Back.
  return useSyncExternalStore(subscribe, () => read(new URLSearchParams(location.search)));
}

/** State that lives in the address, so that a view can be reloaded and shared. */
export function useUrlState(name: string): [string | null, (value: string | null) => void] {
  const current = useUrl((parameters) => parameters.get(name));
  return [current, useCallback((value) => changeUrl({ [name]: value }), [name])];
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
