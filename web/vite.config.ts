import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

export default defineConfig({
  // Browsers ask for Brotli only over https, so a club's plain http needs gzip too.
  plugins: [compression({ algorithms: ["gzip", "brotliCompress"], include: /\.(html|css|js|wasm|svg)$/ })],
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    modulePreload: { polyfill: false },
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  logLevel: "warn",
  worker: { format: "es" },
});
