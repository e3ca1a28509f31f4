// A page of one version on a server of another. scripts/check-release starts the server and an opponent.
// The same steps drive both versions of the page, so they use only what the release shows.

import { test as base, expect } from "@playwright/test";

const { ROOM_LINK, RECORDS } = process.env;
if (!ROOM_LINK || !RECORDS) throw new Error("run this through scripts/check-release");

/** The page's errors and mismatches. It reports a mismatch in a notice, which soon fades. */
const test = base.extend({
  complaints: async ({ page }, use) => {
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("console", (note) => note.type() === "error" && complaints.push(note.text()));
    await page.addInitScript(() => {
      new MutationObserver(() => {
        if (document.querySelector("[role=alert]")?.textContent.includes("differs"))
          console.error("mismatch");
      }).observe(document, { childList: true, characterData: true, subtree: true });
    });
    await use(complaints);
  },
});

async function openReplay(page, record) {
  await page.goto(new URL(`/m/${record}`, ROOM_LINK).href);
  await expect(page.getByRole("link", { name: "Download the record", exact: true })).toBeVisible();
}

test("the page plays a match to its end", async ({ page, complaints }) => {
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.goto(ROOM_LINK);
  // The opponent holds the second seat, so the page opens.
  await expect(button("Sit here")).toHaveCount(1);
  await page.getByRole("textbox", { name: "Your name", exact: true }).fill("Mina");
  await button("Sit here").click();
  await button("I'm ready").click();

  await expect(button("Shoot")).toBeEnabled();
  const opening = "ArrowRight ArrowRight ArrowRight Period Period KeyW KeyW KeyW KeyW KeyW Space";
  for (const key of opening.split(" ")) await page.keyboard.press(key);
  const sides = page.getByRole("list", { name: "Scoreboard", exact: true }).getByRole("listitem");
  await expect(sides.first()).toContainText("10/30");

  const replay = page.getByRole("link", { name: "Replay", exact: true });
  while (!(await replay.isVisible())) await page.keyboard.press("Space");
  await expect(sides.filter({ hasText: "30/30" })).toHaveCount(1);
  expect(complaints).toEqual([]);
});

test("the page replays the other clients' matches, of every game", async ({ page, complaints }) => {
  for (const record of RECORDS.split(" ")) await openReplay(page, record);
  expect(complaints).toEqual([]);
});

test("a planted mismatch is noticed", async ({ page, complaints }) => {
  const [record] = RECORDS.split(" ");
  await page.route(`**/api/matches/${record}`, async (route) => {
    const text = await (await route.fetch()).text();
    await route.fulfill({ body: text.replace(/"digest":"\w+"/, '"digest":"0123456789abcdef"') });
  });
  await openReplay(page, record);
  expect(complaints).toContain("mismatch");
});
