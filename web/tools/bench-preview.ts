// Times the preview in Chromium. Give it the address of a server that has the page.

import { chromium } from "@playwright/test";
import config from "../playwright.config.ts";

const AIMS = 720;

const browser = await chromium.launch(config.use?.launchOptions);
const page = await browser.newPage();
await page.goto(`${process.argv[2]}/practice`);
await page.locator("canvas").waitFor();
const timesMs = await page.evaluate(async (aims) => {
  const timesMs: number[] = [];
  for (let aim = 0; aim < aims; aim++) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { code: "ArrowLeft", bubbles: true }));
    await Promise.resolve();
    timesMs.push(performance.getEntriesByName("preview")[0]?.duration ?? Number.NaN);
  }
  return timesMs.sort((a, b) => a - b);
}, AIMS);
const meanMs = timesMs.reduce((a, b) => a + b) / AIMS;
console.log(
  `${AIMS} previews: mean ${meanMs.toFixed(2)} ms, 99th percentile ${timesMs[Math.floor(0.99 * AIMS)]?.toFixed(1)} ms`,
);
await browser.close();
