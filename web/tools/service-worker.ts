// Builds the service worker, and tells it which files practice needs.

import { fileURLToPath } from "node:url";
import type { Plugin, Rolldown } from "vite";

const SOURCE = fileURLToPath(new URL("../src/offline/service-worker.ts", import.meta.url));
const FILE_NAME = "service-worker.js";

export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    buildStart() {
      this.emitFile({ type: "chunk", id: SOURCE, fileName: FILE_NAME });
    },
    generateBundle(_, bundle) {
      const chunk = (name: string): Rolldown.OutputChunk => bundle[name] as Rolldown.OutputChunk;
      const builtFrom = (part: string): string[] =>
        Object.keys(bundle).filter((name) => chunk(name).moduleIds?.some((id) => id.includes(part)));
      // Of what is imported later only the coach, since the other games need a server.
      const files = new Set([...builtFrom("/index.html"), ...builtFrom("/src/carom/coach/")]);
      for (const name of files) {
        const { imports = [], viteMetadata } = chunk(name);
        const { importedCss = [], importedAssets = [] } = viteMetadata ?? {};
        for (const needed of [...imports, ...importedCss, ...importedAssets]) files.add(needed);
      }
      const paths = [...files].map((name) => `/${name}`);
      const worker = chunk(FILE_NAME);
      worker.code = `const PRACTICE_FILES=${JSON.stringify(paths)};${worker.code}`;
    },
  };
}
