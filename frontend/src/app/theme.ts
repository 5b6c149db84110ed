import { createTheme, type CSSVariablesResolver } from "@mantine/core";

const FONT = '"Inter Variable", system-ui, sans-serif';

// prettier-ignore
const colors = {
  brand: ["#f0f1ff", "#e0e2fd", "#c3c6fa", "#a3a7f6", "#898df1", "#7074e8", "#5a5dda", "#4547c9", "#3839a8", "#2c2d85"],
  dark: ["#e3e5ec", "#c3c7d4", "#a3a9ba", "#7b8194", "#363b4a", "#2c303d", "#232733", "#1a1d27", "#14161e", "#0e1016"],
} as const;

export const theme = createTheme({
  colors,
  primaryColor: "brand",
  primaryShade: { light: 7, dark: 6 },
  autoContrast: true,
  black: "#1b1e2b",
  fontFamily: FONT,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  headings: {
    fontFamily: FONT,
    fontWeight: "650",
    sizes: {
      h1: { fontSize: "1.5rem", lineHeight: "1.25" },
      h2: { fontSize: "1.0625rem", lineHeight: "1.35" },
      h3: { fontSize: "0.9375rem", lineHeight: "1.4" },
    },
  },
  components: {
    Paper: { defaultProps: { radius: "md" } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600 } },
    Tooltip: { defaultProps: { withArrow: true, multiline: true, maw: 320, openDelay: 250 } },
    Menu: { defaultProps: { shadow: "md", withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { centered: true, closeButtonProps: { "aria-label": "Close" } } },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": "Dismiss" } } },
    Table: { defaultProps: { fz: "sm", tabularNums: true } },
  },
});

/** Mantine's own muted and error colours are too pale to read by the WCAG's measure. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--page": "#f5f6fa",
    "--mantine-color-dimmed": "#5a6072",
    "--mantine-color-placeholder": "#6b7183",
    "--mantine-color-error": "#c0262d",
    "--mantine-color-red-filled": "#c92a2a",
    "--mantine-color-red-text": "#c0262d",
    "--mantine-color-teal-light-color": "#05603f",
    "--mantine-color-green-light-color": "#1c6329",
    "--mantine-color-yellow-light-color": "#7a4a00",
    "--mantine-color-orange-light-color": "#9a3506",
    "--mantine-color-red-light-color": "#a81e24",
  },
  dark: {
    "--page": "var(--mantine-color-dark-8)",
    "--mantine-color-dimmed": "var(--mantine-color-dark-2)",
    "--mantine-color-placeholder": "#9097a9",
    "--mantine-color-error": "#ff8787",
    "--mantine-color-red-filled": "#c92a2a",
    "--mantine-color-brand-light": "#2c2f5c",
    "--mantine-color-brand-light-hover": "#363a72",
    "--mantine-color-anchor": "var(--mantine-color-brand-3)",
  },
});
