import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, PHONE, test } from "./club.ts";

test("a player picks gear from the server's sheets, wins with the AI, and replays the fight", async ({
  club,
}) => {
  const sheets = `${club.folder}/sheets`;
  mkdirSync(sheets);
  const write = (sheet, ...rows) => writeFileSync(`${sheets}/${sheet}.csv`, rows.join("\r\n"));
  const columns = "Name;Grade;AtkSpeed;DelayBeforeAtk;DelayAfterAtk;Damage;Reach";
  write("c_item", columns, "막대;1;900;400;500;0;20000", "검;1;1400;450;950;400;20000", "도끼;1;900;500;500");
  write("e_mobb", "Name,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Damage", "slime,100,900,900,0");
  write("e_bossb", "Name,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Damage", "ogre,0,900,900,0");
  await club.kill();
  await club.start("--sheets", `arena=${sheets}`);

  const page = await club.open("/new/arena", PHONE);
  await page.getByLabel("Mobs for each player").selectOption("0");
  await button(page, "Create").click();
  await expect(page.getByText("도끼 (common): cannot be equipped")).toBeVisible();
  await page.getByLabel("Weapon").selectOption({ label: "검 (common)" });
  await expect(page.getByText("Blow at 450 ms, free at 1400 ms")).toBeVisible();
  await page.getByLabel("Charm").selectOption({ label: "haste" });
  await expect(page.getByText("Blow at 360 ms, free at 1120 ms")).toBeVisible();
  await page.getByRole("button", { name: /AI/ }).click();
  await button(page, "I'm ready").click();

  await page.getByRole("button", { name: /dash/ }).tap();
  await expect(page.getByRole("button", { name: /dash/ })).toHaveAttribute("aria-disabled", "true");
  await page.keyboard.press("Space");
  await expect(page.locator(".arena-timeline")).toHaveText("Wind-up 360Recovery 760 ms");
  await page.getByRole("img", { name: "The stage" }).tap({ position: { x: 340, y: 270 } });
  await expect(page.locator(".arena-timeline")).toHaveText("Free");
  await page.getByRole("button", { name: /Attack/ }).tap();
  await expect(page.getByRole("heading", { name: "The boss has fallen" })).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole("alert")).not.toContainText("differs");

  const replay = await club.open(await page.getByRole("link", { name: "Replay" }).getAttribute("href"));
  await replay.getByRole("slider").press("End");
  await expect(replay.locator(".arena-party")).toHaveText(await page.locator(".arena-party").textContent());
});
