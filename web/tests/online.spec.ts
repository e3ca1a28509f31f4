import { expect } from "@playwright/test";
import { button, press, STILL, scores, scoreTheOpening, test } from "./club.ts";

test("two pages and two bots finish a 2v2, replay it, and meet again", async ({ club }) => {
  const host = await club.open("/");
  await host.getByLabel("Your name").fill("Mina");
  await host.getByRole("link", { name: "Create a room" }).click();
  await button(host, "2 v 2").click();
  await button(host, "Create").click();
  await host.getByLabel("Target").selectOption("20");
  const link = await host.getByLabel("Invite link").inputValue();
  const room = link.split("/").at(-1);
  const bot = (side) => club.carom(`bot --room ${room} --side ${side} --target 10 --level max`);
  const bots = [bot(0)];
  await expect(host.getByRole("heading", { name: "Team 1" })).toContainText("20 + 10 = 30");
  const guest = await club.seat(room, "Joon", STILL);
  bots.push(bot(1));
  await expect(host.locator(".badge", { hasText: "Bot" })).toHaveCount(2);
  await button(host, "I'm ready").click();

  await scoreTheOpening(host);
  const pages = [host, guest];
  while (!(await host.locator(".ending").isVisible())) {
    for (const page of pages) await press(page, "Escape Space");
  }
  const ends = await Promise.all(bots);
  expect(ends.map(({ mismatches, targets }) => [mismatches, targets])).toEqual(Array(2).fill([0, [30, 40]]));
  expect(ends[1].scores).toEqual(ends[0].scores);
  const final = ends[0].scores.map(String);
  for (const page of pages) {
    await expect(scores(page)).toHaveText(final);
    await expect(page.getByRole("alert")).not.toContainText("differs");
  }

  const replay = await club.open(
    await guest.getByRole("link", { name: "Replay" }).getAttribute("href"),
    STILL,
  );
  await button(replay, "Next").click();
  await expect(scores(replay)).toHaveText(["10", "0"]);
  await replay.getByRole("slider", { name: "Shot" }).fill(`${ends[0].shots}`);
  await expect(scores(replay)).toHaveText(final);

  await button(host, "Rematch").click();
  await expect(host.getByText("1 win")).toHaveCount(1);
  await expect(guest.locator(".ending")).toBeVisible();
});

test("a reload and a server restart keep both seats", async ({ club }) => {
  const { room } = await club.carom("create --clock-s 600");
  const [first, second] = [await club.seat(room, "Mina", STILL), await club.seat(room, "Joon", STILL)];
  await scoreTheOpening(first);
  await expect(scores(second)).toHaveText(["10", "0"]);
  await first.reload();
  await expect(scores(first)).toHaveText(["10", "0"]);
  await expect(first).toHaveTitle(/Your turn/);

  await club.kill();
  await expect(first.getByText("Reconnecting")).toBeVisible();
  await button(first, "Pass").click();
  await club.start();
  await expect(second).toHaveTitle(/Your turn/);
  await expect(second.getByRole("timer")).toHaveText(/^(5\d\d|600) s$/);
  await button(second, "Shoot").click();
  await expect(first.getByRole("status")).toContainText("Joon");
  await expect(scores(first).first()).toHaveText("10");
});

test("a snapshot in mid-shot replaces the shot that was rolling", async ({ club }) => {
  let cut: () => void;
  // Without `after`, the server answers as it does after a long absence.
  const prepare = (page) =>
    page.routeWebSocket(/ws/, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((text) => server.send(JSON.stringify({ ...JSON.parse(text), after: undefined })));
      cut = () => socket.close();
    });
  const { room } = await club.carom("create --seats 1");
  const page = await club.seat(room, "Mina", { prepare });
  await scoreTheOpening(page);
  await expect(page.locator(".contacts")).toBeAttached();
  cut();
  await expect(page.locator(".contacts")).toHaveCount(0);
  await expect(scores(page)).toHaveText(["10"]);
  await expect(button(page, "Shoot")).toBeEnabled();
});

test("with storage blocked, a match is played, looked back on and played again", async ({ club }) => {
  const prepare = (page) =>
    page.addInitScript(() =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      }),
    );
  const { room } = await club.carom("create");
  const page = await club.open(`/r/${room}`, { ...STILL, prepare });
  await button(page, "Sit here").first().click();
  await page.getByLabel("Target").selectOption("10");
  await button(page, "I'm ready").click();
  const other = await club.seat(room, "Joon", STILL);
  await scoreTheOpening(page);
  await expect(page.getByRole("heading", { name: "You win!" })).toBeVisible();
  await page.locator(".contacts button").first().click();
  await expect(page.locator(".ending")).toHaveCount(0);
  await press(page, "Escape");
  await button(page, "Rematch").click();
  await button(other, "Rematch").click();
  await expect(other).toHaveTitle(/Your turn/);
  await expect(scores(page)).toHaveText(["0", "0"]);
});

test("markup in a name or in chat stays text", async ({ club }) => {
  const [name, line] = ["<img src=x onerror=f()>", "<script>f()</script><b>hi</b>"];
  const { room } = await club.carom("create --public");
  const first = await club.seat(room, name, STILL);
  const lobby = await club.open("/");
  await expect(lobby.locator(".listing b")).toHaveText(name);
  const second = await club.seat(room, "Joon", STILL);
  await expect(second.locator(".names bdi").first()).toHaveText(name);
  await first.locator(".play").getByLabel("Say something").fill(line);
  await press(first, "Enter");
  await expect(second.getByRole("log")).toHaveText(`${name} ${line}`);
  await expect(second.locator("main img, main script")).toHaveCount(0);
});

test("a wrong result is reported, and the server's stands", async ({ club }) => {
  const prepare = (page) =>
    page.routeWebSocket(/ws/, (socket) => {
      socket
        .connectToServer()
        .onMessage((text) => socket.send(text.replace('"scores":[10]', '"scores":[20]')));
    });
  const { room } = await club.carom("create --seats 1");
  const page = await club.seat(room, "Mina", { ...STILL, prepare });
  await scoreTheOpening(page);
  await expect(page.getByRole("alert")).toContainText("differs");
  await expect(scores(page)).toHaveText(["20"]);
});

test("a personal link moves the seat, and a spectator sees the cue move", async ({ club }) => {
  const { room } = await club.carom("create --ai 1:easy");
  const laptop = await club.seat(room, "Mina", STILL);
  await laptop.locator(".play").getByRole("button", { name: "Other device" }).click();
  const link = new URL(await laptop.getByLabel("Personal link").inputValue());
  const phone = await club.open(link.pathname + link.hash, STILL);
  await expect(button(phone, "Shoot")).toBeEnabled();
  expect(phone.url()).not.toContain("#");
  await expect(laptop.getByText("Your seat has moved")).toBeVisible();

  const watcher = await club.open(`/r/${room.toLowerCase()}`, STILL);
  await expect(watcher.getByText("Mina to shoot")).toBeVisible();
  const before = await watcher.locator("canvas").screenshot();
  await press(phone, "ArrowLeft ArrowLeft ArrowLeft");
  await expect.poll(async () => (await watcher.locator("canvas").screenshot()).equals(before)).toBe(false);
  await button(phone, "Resign").click();
  await phone.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
  await expect(watcher.getByRole("heading", { name: "Winner: AI (Easy)" })).toBeVisible();
});

test("the host changes the rules, seats the AI and removes a guest", async ({ club }) => {
  const { room } = await club.carom("create --seats 3");
  const [host, guest] = [await club.seat(room, "Mina", STILL), await club.seat(room, "Joon", STILL)];
  await button(host, "Change the rules").click();
  await button(host, "Three-cushion").click();
  await button(host, "Save").click();
  await expect(guest.getByLabel("Target")).toHaveValue("3");
  await button(host, "Add AI").click();
  await host.getByLabel("Level").selectOption("hard");
  await expect(guest.getByText("AI (Hard)")).toBeVisible();
  await button(host, "Remove").first().click();
  await expect(guest.getByText("You were removed")).toBeVisible();
});

test("quick match behind a club's password", async ({ club }) => {
  await club.kill();
  await club.start("--password", "초크 one");
  const pages = [await club.open("/", STILL), await club.open("/", STILL)];
  for (const page of pages) {
    await button(page, "Find a match").click();
    for (const word of ["wrong", "초크 one"]) {
      await page.getByLabel("Password", { exact: true }).fill(word);
      await press(page, "Enter");
      if (word === "wrong") await expect(page.getByRole("alert")).toContainText("not the club's password");
    }
    await expect(page).toHaveURL(/\/r\//);
  }
  await expect(pages[1].getByRole("timer")).toBeVisible();
  await pages[1].getByRole("link", { name: "Carom" }).click();
  await expect(pages[1].getByRole("link", { name: "Watch" })).toBeVisible();
});

test("a wrong link says so in the player's language", async ({ club }) => {
  for (const [path, text] of [
    ["/r/7GQ2M4XD", "없는 방입니다"],
    ["/r/x", "없는 방입니다"],
    ["/m/00", "없는 경기입니다"],
  ]) {
    const page = await club.open(path, { locale: "ko-KR" });
    await expect(page.getByText(text)).toBeVisible();
  }
});
