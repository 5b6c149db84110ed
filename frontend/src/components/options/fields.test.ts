import { expect, test } from "vitest";

import { optionFields, optionProblem, type OptionField } from "./fields";

const fields = optionFields({
  $defs: { Crossover: { type: "string", enum: ["cx", "ox2"], title: "Enum" } },
  properties: {
    population: { type: "integer", title: "Population", minimum: 2, maximum: 5000, default: 50 },
    rho: { anyOf: [{ type: "number", exclusiveMinimum: 0 }, { type: "null" }], title: "Rho" },
    crossover: { $ref: "#/$defs/Crossover", title: "Crossover", default: "cx" },
    ordering: { anyOf: [{ type: "array" }, { type: "null" }], default: null },
    polish: { type: "boolean", default: false },
  },
});
const [population, rho, crossover] = fields as [OptionField, OptionField, OptionField];

test("optional and referenced schemas give plain fields", () => {
  expect(fields.map(({ kind }) => kind)).toEqual([
    "integer",
    "number",
    "choice",
    "names",
    "boolean",
  ]);
  expect(crossover).toMatchObject({ title: "Crossover", choices: ["cx", "ox2"], default: "cx" });
});

test("a value out of range is refused by name", () => {
  expect([1, 2, 2.5, 5000, 5001].map((value) => optionProblem(population, value))).toEqual([
    "Population must be at least 2.",
    null,
    "Population must be a whole number.",
    null,
    "Population must be at most 5,000.",
  ]);
  expect([0, 0.1].map((value) => optionProblem(rho, value))).toEqual([
    "Rho must be above 0.",
    null,
  ]);
});
