// The browser tests' settings, for the one spec that scripts/check-release runs.

import { defineConfig } from "@playwright/test";
import base from "../playwright.config.ts";

export default defineConfig(base, {
  testDir: ".",
  outputDir: "../test-results/release",
  workers: 1,
  // Shots end at once.
  use: { contextOptions: { reducedMotion: "reduce" } },
});
