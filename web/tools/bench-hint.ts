// Times the first and the refined hint in Chromium, as a phone would. Give it the address of a server that has the page.

import { chromium } from "@playwright/test";
import config from "../playwright.config.ts";

const LAYOUTS = 30;
/** Chromium's own settings for a mid-tier and a low-end phone, and none to compare them with. */
const SLOWDOWNS = [1, 4, 6];

/**
 * Runs in the page. Chromium's throttle does not reach a worker, so the coach's script runs on the page's own thread.
 * It then also waits for the drawing, which it otherwise would not.
 */
function runCoachInPage(): void {
  class InPage {
    readonly #loaded: Promise<unknown>;
    constructor(url: string) {
      this.#loaded = import(url);
    }
    postMessage(call: unknown, ports: MessagePort[]): void {
      this.#loaded.then(() => postMessage(call, "/", ports));
    }
  }
  window.Worker = new Proxy(Worker, {
    construct: (Real, [url, options]) =>
      /coach-worker/.test(url) ? new InPage(url) : new Real(url, options),
  });
}

/** Three balls spread over a medium table, the same on every run. */
function layoutLink(number: number): string {
  const share = (step: number): number => (Math.abs(Math.sin(7 * number + step)) * 10_000) % 1;
  const place = (step: number): string =>
    `${Math.round(50 + 2400 * share(step))},${Math.round(50 + 1150 * share(step + 1))}`;
  return `/practice?game=three-cushion&white=${place(1)}&yellow=${place(3)}&red1=${place(5)}`;
}

function summary(timesMs: number[]): string {
  const at = (share: number): string =>
    `${timesMs.toSorted((a, b) => a - b)[Math.floor(share * timesMs.length)]?.toFixed(0)} ms`;
  return `median ${at(0.5)}, 90th percentile ${at(0.9)}`;
}

const browser = await chromium.launch(config.use?.launchOptions);
const page = await browser.newPage({ locale: "en", viewport: { width: 360, height: 640 } });
await page.addInitScript(runCoachInPage);
// A phone has a graphics chip. Drawing in software would be most of what is timed.
await page.addInitScript(() => {
  const { getContext } = HTMLCanvasElement.prototype;
  Object.assign(HTMLCanvasElement.prototype, {
    getContext(this: HTMLCanvasElement, kind: string) {
      return kind === "2d" ? getContext.call(this, kind) : null;
    },
  });
});
await page.goto(`${process.argv[2]}/practice`);
const devTools = await page.context().newCDPSession(page);
const results = SLOWDOWNS.map((rate) => ({ rate, firstMs: [] as number[], refinedMs: [] as number[] }));
for (let number = 0; number < LAYOUTS; number++) {
  for (const { rate, firstMs, refinedMs } of results) {
    await page.evaluate((link) => {
      performance.clearMeasures();
      history.pushState(null, "", link);
      dispatchEvent(new PopStateEvent("popstate"));
    }, layoutLink(number));
    await page.locator(".routes").waitFor({ state: "detached" });
    await devTools.send("Emulation.setCPUThrottlingRate", { rate });
    await page.getByRole("button", { name: "Hint" }).click();
    await page.locator(".routes[aria-busy=false]").waitFor();
    await devTools.send("Emulation.setCPUThrottlingRate", { rate: 1 });
    const timesOf = (name: string): Promise<number[]> =>
      page.evaluate((name) => performance.getEntriesByName(name).map(({ duration }) => duration), name);
    firstMs.push(...(await timesOf("first hint")));
    refinedMs.push(...(await timesOf("refined hint")));
  }
}
for (const { rate, firstMs, refinedMs } of results)
  console.log(
    `CPU slowed ${rate}x: first route (${firstMs.length} of ${LAYOUTS} layouts) ${summary(firstMs)}; refined ${summary(refinedMs)}`,
  );
await browser.close();
