// Billiards on a phone of 360 px, by touch alone.

import { expect } from "@playwright/test";
import { en } from "../src/text/en.ts";
import { ko } from "../src/text/ko.ts";
import { FLAT, PHONE, test } from "./club.ts";
import { button, link, scores, select, waitForTurn } from "./screens.ts";

/** So fast that, if the browser took it for a scroll, the next tap would be lost. */
async function flickGauge(page, pullPx) {
  const { x, y, width } = await page.locator(".gauge").boundingBox();
  const devTools = await page.context().newCDPSession(page);
  let timestamp = Date.now() / 1000;
  const touch = (type, ...touchPoints) => {
    timestamp += 0.004;
    return devTools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  };
  await touch("touchStart", { x: x + width / 2, y: y + 10 });
  await touch("touchMove", { x: x + width / 2, y: y + 10 + pullPx });
  await touch("touchEnd");
}

/** The AI then plays the same shots in every run. */
function fixChance() {
  Math.random = () => 0.5;
}

for (const [game, locale, words, viewport, target] of [
  ["four-ball", "ko-KR", ko, { width: 640, height: 360 }, "10"],
  ["three-cushion", "en-GB", en, { width: 360, height: 640 }, "1"],
]) {
  test(`${game} against the AI, ${viewport.width} px wide, to a result that can be put away`, async ({
    club,
  }) => {
    const prepare = (page) => page.addInitScript(fixChance);
    const page = await club.open("/", { ...FLAT, ...PHONE, viewport, locale, prepare });
    await link(page, words.againstAi).tap();
    await button(page, words.games[game]).tap();
    await button(page, words.levels.max).tap();
    await select(page, words.aiTarget).selectOption(target);
    await button(page, words.start).tap();
    await waitForTurn(page);
    for (const part of [".scores", ".cloth", ".gauge", ".controls"])
      await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
    await page.locator(".cloth canvas").tap({ position: { x: 100, y: 100 } });
    await flickGauge(page, 20);
    await expect(scores(page)).toHaveText(["0", target]);

    await button(page, words.hideResult).tap();
    await expect(button(page, words.rematch)).toHaveCount(0);
    await button(page, words.showResult).press("Enter");
    await button(page, words.rematch).tap();
    await expect(scores(page)).toHaveText(["0", "0"]);
  });
}
