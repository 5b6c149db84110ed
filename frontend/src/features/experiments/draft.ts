import type { Schemas } from "../../api/client";
import { formatSeconds, plural } from "../../components/format";
import type { OptionValues } from "../../components/options/fields";
import type { Experiment, NewExperiment } from "./queries";

type Design = Experiment["design"];
type Values = NonNullable<Schemas["Arm"]["options"]>[string];

/** An algorithm in the builder. Typed values stay text, which the server reads by their option. */
export interface ArmDraft {
  key: number;
  algorithm: string;
  label: string;
  options: Record<string, Values>;
}

export interface Draft {
  dataset: string;
  name: string;
  arms: ArmDraft[];
  metric: Design["metric"];
  equalBudgets: boolean;
  /** Repeats, limits, seed and target, where they are given. */
  settings: OptionValues;
}

export function newArm(arms: readonly ArmDraft[], algorithm: string): ArmDraft {
  return { key: Math.max(0, ...arms.map(({ key }) => key)) + 1, algorithm, label: "", options: {} };
}

export function firstDraft(dataset: string, from?: Experiment): Draft {
  if (!from) {
    return {
      dataset,
      name: "",
      arms: [newArm([], "k2ga")],
      metric: "bic",
      equalBudgets: false,
      settings: { repeats: 10 },
    };
  }
  const { arms, metric, equal_budgets, ...settings } = from.design;
  return {
    dataset: from.dataset_id,
    name: "",
    arms: arms.map(({ algorithm, label = "", options = {} }, key) => ({
      key,
      algorithm,
      label,
      options,
    })),
    metric,
    equalBudgets: equal_budgets ?? false,
    settings,
  };
}

/** An option without values keeps its default. */
export function toRequest({
  dataset,
  name,
  arms,
  metric,
  equalBudgets,
  settings,
}: Draft): NewExperiment {
  return {
    ...settings,
    dataset_id: dataset,
    name,
    metric,
    equal_budgets: equalBudgets,
    arms: arms.map(({ algorithm, label, options }) => ({
      algorithm,
      label,
      options: Object.fromEntries(
        Object.entries(options).filter(([, values]) => values.length > 0),
      ),
    })),
  };
}

export function wordBudget({
  time_limit,
  max_evaluations,
  equal_budgets,
}: Omit<Design, "arms">): string {
  const limits = [
    time_limit && formatSeconds(time_limit),
    max_evaluations && plural(max_evaluations, "evaluation"),
  ].filter(Boolean);
  if (limits.length === 0) return "";
  return `${equal_budgets ? "equal budgets of" : "at most"} ${limits.join(" or ")}`;
}
