import { Group, Text } from "@mantine/core";
import type { ReactElement } from "react";

import type { Schemas } from "../../api/client";
import type { Family } from "../../api/networks";
import { Chart, type ChartOption } from "../../components/chart/Chart";
import { band, scatterOption } from "../../components/chart/options";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { formatMeasure, formatNumber } from "../../components/format";
import { nodeLabel } from "../../components/graph/labels";
import type { Palette } from "../../components/palette";
import { Hint, Subheading } from "../../components/text";
import { useLabel } from "../../components/variableLabels";

type Coefficient = Schemas["Coefficient"];
type Plot = Schemas["Plot"];

/** Any family but a table: its form, how it follows the data, and its coefficients. */
export function Regression({ family }: { family: Family }): ReactElement {
  const { variable, states, coefficients, plots, weak, sd, r2, cases, effect_on } = family;
  const label = useLabel();
  const tables = (own: Coefficient[]): ReactElement[] =>
    [...Map.groupBy(own, ({ state }) => state)].map(([state, rows]) => (
      <Coefficients
        key={state}
        coefficients={rows}
        meaning={state === null ? effect_on : `${effect_on} of ${state} against ${states[0]}`}
      />
    ));
  const isWeak = ({ parent }: Coefficient): boolean => parent !== null && weak.includes(parent);
  return (
    <>
      <Subheading mt={4}>
        {family.parents.length ? "How it follows its parents" : "Its distribution"}
      </Subheading>
      <Text size="sm">{family.notes.join(" ")}</Text>
      <Group gap="8px 24px">
        {sd != null && <Figure label="Spread left (SD)">{formatMeasure(sd)}</Figure>}
        {r2 != null && <Figure label="R²">{formatNumber(r2, 3)}</Figure>}
        {cases != null && <Figure label="Cases">{formatNumber(cases)}</Figure>}
      </Group>
      {plots.map((plot, place) => {
        const named = {
          ...plot,
          parent: label(plot.parent),
          child: childOf(label(variable), plot),
        };
        const title = `${named.child} against ${named.parent}`;
        return (
          <Chart
            key={place}
            draw={fitOption}
            data={named}
            label={title}
            fileName={title}
            height={220}
          />
        );
      })}
      {plots.length > 0 && (
        <Hint>
          A band should hold 90% of its points.
          {family.parents.length > 1 &&
            " The other parents have their typical values, and the data are moved to match."}
        </Hint>
      )}
      {tables(coefficients.filter((each) => !isWeak(each)))}
      {coefficients.some(({ parent }) => parent !== null) && (
        <Hint>
          A coefficient is per unit of its parent, or against the parent's first state, with the
          other parents held fixed. Intervals take the choice of parents as given.
        </Hint>
      )}
      {weak.length > 0 && (
        <section aria-label="Weak predictors">
          <Subheading mt={4}>Weak predictors</Subheading>
          <Text size="sm" style={{ overflowWrap: "anywhere" }}>
            {weak.map(label).join(", ")}
          </Text>
          <Hint>
            None of these earns an arc. Their effects are shrunk, and serve only to predict{" "}
            {label(variable)}.
          </Hint>
          {tables(coefficients.filter(isWeak))}
        </section>
      )}
    </>
  );
}

function Coefficients(props: { coefficients: Coefficient[]; meaning: string }): ReactElement {
  const label = useLabel();
  const term = ({ parent, level }: Coefficient): string =>
    (parent === null ? "Intercept" : label(parent)) + (level === null ? "" : ` = ${level}`);
  const figures = { style: { whiteSpace: "nowrap" } } as const;
  return (
    <DataTable
      label="Coefficients"
      fz="xs"
      verticalSpacing={3}
      horizontalSpacing={6}
      rows={props.coefficients}
      columns={[
        { head: props.meaning, look: { style: { overflowWrap: "anywhere" } }, cell: term },
        { head: "Estimate", right: true, look: figures, cell: (each) => word(each, each.estimate) },
        { head: "95% interval", right: true, look: { ...figures, miw: 90 }, cell: intervalOf },
      ]}
    />
  );
}

/** With the digits that the coefficient's interval gives meaning to. */
function word({ estimate, low, high }: Coefficient, value: number): string {
  const bounded = low !== null && high !== null;
  return formatMeasure(value, bounded ? Math.min(Math.abs(estimate), 10 * (high - low)) : null);
}

function intervalOf(each: Coefficient): string {
  const { low, high } = each;
  return low === null || high === null ? "–" : `${word(each, low)} to ${word(each, high)}`;
}

function childOf(name: string, { state }: Plot): string {
  return state === null ? nodeLabel(name) : `${nodeLabel(name, 16)} = ${nodeLabel(state, 12)}`;
}

function fitOption(plot: Plot & { child: string }, { series }: Palette): ChartOption {
  const along = (heights: number[]): number[][] => plot.x.map((x, at) => [x, heights[at] ?? NaN]);
  const spans = plot.x.map((x, at) => [x, plot.low[at] ?? NaN, plot.high[at] ?? NaN] as const);
  const shares = plot.state !== null;
  const dots = { name: shares ? "Data, in groups" : "Data", symbolSize: shares ? 7 : 4 };
  return scatterOption({ name: nodeLabel(plot.parent) }, { name: plot.child, shares }, [
    { type: "scatter", ...dots, color: series[1], data: along(plot.observed) },
    { type: "line", name: "Fitted", color: series[0], symbol: "none", data: along(plot.fitted) },
    ...band(spans, 0.16, { color: series[0] }),
  ]);
}
