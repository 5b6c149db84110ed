import { useUrlState } from "../../components/useUrlState";

const DEFAULTS = { bars: true, strengths: true, tiers: true, heads: false };

/** How the graph is drawn. `heads` draws the arrowheads that the data does not decide, too. */
export type Look = typeof DEFAULTS;

/** The address lists the switches that are off their defaults. */
export function useLook(): [Look, (name: keyof Look) => void] {
  const [written, write] = useUrlState("look");
  const names = Object.keys(DEFAULTS) as (keyof Look)[];
  const flipped = names.filter((name) => written?.split(".").includes(name));
  const look = { ...DEFAULTS };
  for (const name of flipped) look[name] = !look[name];
  const flip = (name: keyof Look): void =>
    write(names.filter((each) => flipped.includes(each) !== (each === name)).join(".") || null);
  return [look, flip];
}
