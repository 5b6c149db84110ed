import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The server swaps this word for a fresh nonce in every response.
  html: { cspNonce: "CSP_NONCE" },
  build: {
    outDir: "../backend/antecede/pages",
    emptyOutDir: true,
    // Browsers that have light-dark(). For older ones it would be rewritten into nothing.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", changeOrigin: false } } },
});
