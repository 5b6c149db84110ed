import type { Metric, Run } from "../../api/runs";
import { optionFields, wordValue, type OptionValues } from "../../components/options/fields";

type Settings = Partial<Run["settings"]>;

/** BDeu's `ess` is also a setting of its own, which the metric's options overrule. */
export function metricOptionsOf({ ess, metric_options }: Settings): OptionValues {
  return { ...(ess !== undefined && { ess }), ...metric_options };
}

/** The settings that stand for those of the values that this metric takes. */
export function metricSettings(metric: Metric, values: OptionValues): Settings {
  const taken = optionFields(metric.options).filter(({ name }) => values[name] !== undefined);
  const { ess, ...others } = Object.fromEntries(taken.map(({ name }) => [name, values[name]]));
  return { metric: metric.name, ess: ess as number | undefined, metric_options: others };
}

/** All that decides a run's scores beside the metric's name, as labels and values. */
export function scoringFacts(settings: Settings, metrics?: Metric[]): [string, string][] {
  const metric = metrics?.find(({ name }) => name === settings.metric);
  const values = metricOptionsOf(settings);
  return [
    ...optionFields(metric?.options ?? {}).map((field): [string, string] => [
      field.title,
      wordValue(values[field.name] ?? field.default),
    ]),
    ["Arc cost", wordValue(settings.arc_cost || null)],
    ["Variable to predict", wordValue(settings.target)],
  ];
}
