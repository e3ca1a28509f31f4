// Writes the constants that the page shares with the server, so that it can use them before a module loads.

import { readFileSync, writeFileSync } from "node:fs";
import { Module } from "../src/browser/module.ts";

const { instance } = await WebAssembly.instantiate(readFileSync("src/generated/carom/module.wasm"));
const lines = Object.entries(new Module(instance).call<object>("constants")).map(
  ([name, value]) => `export const ${name} = ${JSON.stringify(value)} as const;\n`,
);
writeFileSync("src/generated/constants.ts", lines.join(""));
