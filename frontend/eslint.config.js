import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["src/api/schema.gen.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  hooks.configs.flat.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "max-lines": ["error", 350],
      "no-restricted-imports": [
        "error",
        { name: "@mantine/core", importNames: ["NumberInput"], message: "Use NumberField." },
        { name: "react-router", importNames: ["useSearchParams"], message: "Use useUrlState." },
      ],
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
);
