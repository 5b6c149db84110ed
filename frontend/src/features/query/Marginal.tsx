import { UnstyledButton } from "@mantine/core";
import type { ReactElement } from "react";

import { formatPercent } from "../variables/percent";
import classes from "./Query.module.css";

interface MarginalProps {
  variable: string;
  states: readonly string[];
  prior: Record<string, number>;
  /** Absent until it is known, and where the evidence is impossible. */
  posterior?: Record<string, number>;
  observed?: string;
  selected: boolean;
  onToggle: (state: string) => void;
}

export function Marginal(props: MarginalProps): ReactElement {
  const { variable, states, prior, posterior, observed, selected, onToggle } = props;
  return (
    <div
      role="group"
      aria-label={variable}
      className={classes.card}
      data-observed={observed !== undefined || undefined}
    >
      <div className={classes.name} data-selected={selected || undefined}>
        {variable}
      </div>
      {states.map((state) => {
        const [before, now] = [prior[state] ?? 0, posterior?.[state]];
        const shown = now === undefined ? "–" : formatPercent(now);
        return (
          <UnstyledButton
            key={state}
            className={classes.state}
            aria-pressed={state === observed}
            title={`Prior: ${formatPercent(before)}`}
            onClick={() => onToggle(state)}
          >
            <span className={classes.label}>{state}</span>
            <span className={classes.bars}>
              <span className={classes.posterior} style={{ width: `${(now ?? 0) * 100}%` }} />
              <span className={classes.prior} style={{ width: `${before * 100}%` }} />
            </span>
            <span className={classes.value}>{shown}</span>
          </UnstyledButton>
        );
      })}
    </div>
  );
}
