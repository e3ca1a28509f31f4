// Writes the constants that the page shares with the server, so that it can use them before a module loads.

import { readFileSync, writeFileSync } from "node:fs";
import { constants, initSync } from "../src/generated/carom/module.js";

initSync({ module: readFileSync("src/generated/carom/module_bg.wasm") });
const lines = Object.entries(JSON.parse(constants())).map(
  ([name, value]) => `export const ${name} = ${JSON.stringify(value)} as const;\n`,
);
writeFileSync("src/generated/constants.ts", lines.join(""));
