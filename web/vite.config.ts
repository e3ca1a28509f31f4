import { constants } from "node:zlib";
import { defineConfig } from "vite";
import { compression, defineAlgorithm } from "vite-plugin-compression2";
import { homeScreen } from "./tools/home-screen.ts";
import { invitation } from "./tools/invitation.ts";
import { serviceWorker } from "./tools/service-worker.ts";

// The two levels above this one take ten times as long, for a few percent.
const brotli = defineAlgorithm("brotliCompress", { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });

export default defineConfig({
  plugins: [
    homeScreen(),
    invitation(),
    serviceWorker(),
    // Browsers ask for Brotli only over https, so a club's plain http needs gzip too.
    compression({ algorithms: ["gzip", brotli], include: /\.(html|css|js|wasm|svg)$/ }),
  ],
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      checks: { bundlerTimings: false },
      // Otherwise each part that loads later cuts what it shares into another file, and small files compress badly.
      output: {
        codeSplitting: {
          groups: [{ name: "index", tags: ["$initial"], test: (id) => !id.includes("service-worker") }],
        },
      },
    },
  },
  logLevel: "warn",
  worker: { format: "es" },
});
