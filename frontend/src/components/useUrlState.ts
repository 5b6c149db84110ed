import { useCallback } from "react";
import { useNavigate, useSearchParams } from "react-router";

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
      void navigate({ search: parameters.toString() }, { replace: true, preventScrollReset: true });
    },
    [navigate],
  );
}

/** State that lives in the address, so that a view can be reloaded and shared. */
export function useUrlState(name: string): [string | null, (value: string | null) => void] {
  const [parameters] = useSearchParams();
  const change = useUrlChange();
  return [parameters.get(name), useCallback((value) => change({ [name]: value }), [change, name])];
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
