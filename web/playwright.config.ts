import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();

/** Playwright's own choice, said again because Chromium heeds only the last --disable-features. */
const UNWANTED_BY_PLAYWRIGHT = [
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "LensOverlay",
  "MediaRouter",
  "PaintHolding",
  "SuppressFullscreenFromUnfocusedView",
  "ThirdPartyStoragePartitioning",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "OptimizationHints",
  "NetworkTimeServiceQuerying",
  "AimEnabled",
  "PreconnectToSearch",
];
/** Even when headless, each window would load these two pages, at over a second of CPU. */
const ADDRESS_BAR_POPUPS = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"];

export default defineConfig({
  testDir: "tests",
  // Only to end a hang: software rendering on a busy machine is slow.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  use: {
    locale: "en-GB",
    viewport: { width: 1100, height: 700 },
    launchOptions: {
      executablePath,
      // Not localhost, which browsers trust like https. A club's address gets no such favours.
      args: [
        "--host-resolver-rules=MAP club.test 127.0.0.1",
        "--no-proxy-server",
        "--enable-unsafe-swiftshader",
        "--disable-quic",
        // Without a graphics card it is cheaper to put the page together with no GL.
        "--disable-gpu-compositing",
        `--disable-features=${[...UNWANTED_BY_PLAYWRIGHT, ...ADDRESS_BAR_POPUPS]}`,
      ],
    },
  },
});
