// Turns each schema under src/generated into TypeScript types beside it.

import { globSync, readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** A schema with only a description allows any value, but the compiler would take it for an object. */
function anyAsUnknown(_key: string, value: unknown): unknown {
  const isAny = value instanceof Object && Object.keys(value).join() === "description";
  return isAny ? { ...value, tsType: "unknown" } : value;
}

for (const path of globSync("src/generated/**/*.schema.json")) {
  const options = { additionalProperties: false, bannerComment: "", format: false };
  writeFileSync(
    path.replace(".schema.json", ".ts"),
    await compile(JSON.parse(readFileSync(path, "utf8"), anyAsUnknown), "", options),
  );
}
