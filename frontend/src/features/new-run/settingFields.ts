import type { OptionField } from "../../components/options/fields";

const above = (value: number): OptionField["lowest"] => ({ value, open: true });
const from = (value: number): OptionField["lowest"] => ({ value, open: false });

export const BUDGET_FIELDS: OptionField[] = [
  {
    name: "time_limit",
    title: "Time limit in seconds",
    help: "Without a limit, the search stops by itself.",
    kind: "number",
    choices: [],
    default: null,
    lowest: above(0),
  },
  {
    name: "max_evaluations",
    title: "Evaluation limit",
    help: "How many orderings or moves it may try.",
    kind: "integer",
    choices: [],
    default: null,
    lowest: from(1),
  },
];

export const FOLDED_FIELDS: OptionField[] = [
  {
    name: "max_parents",
    title: "Parent limit",
    help: "The most parents that a variable may have.",
    kind: "integer",
    choices: [],
    default: 4,
    lowest: from(0),
  },
  {
    name: "seed",
    title: "Seed",
    help: "The same data, settings and seed give the same network.",
    kind: "integer",
    choices: [],
    default: "random",
    lowest: from(0),
  },
  {
    name: "ess",
    title: "Equivalent sample size",
    help: "The weight of BDeu's prior, in rows. More favours more arcs.",
    kind: "number",
    choices: [],
    default: 1,
    lowest: above(0),
  },
];
