// Turns each schema under src/generated into TypeScript types beside it.

import { globSync, readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

for (const path of globSync("src/generated/**/*.schema.json")) {
  const options = { additionalProperties: false, bannerComment: "", format: false };
  writeFileSync(
    path.replace(".schema.json", ".ts"),
    await compile(JSON.parse(readFileSync(path, "utf8")), "", options),
  );
}
