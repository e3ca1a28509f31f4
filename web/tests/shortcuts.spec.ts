// In a cluster, a page that is relayed moves to another socket. Here one server stands for every node.

import { expect } from "@playwright/test";
import { FLAT, test } from "./club.ts";
import { button, notices, sitDown, textBox } from "./screens.ts";

const TOO_FAST = { type: "closed", code: "too-fast", message: "", retry_after_ms: 1 };

/** Tells of a shortcut after each welcome to a seat, and holds that socket's hello for the test to decide on. */
class Relay {
  hellos = [];
  routes = [];
  dials = 0;

  prepare = (page) =>
    page.routeWebSocket(/\/ws/, (socket) => {
      const route = new URL(socket.url()).searchParams.get("route");
      if (route) this.routes.push(route);
      else this.dials++;
      // Only at the first message, since the server would not wait long for a hello that is held.
      let server = null;
      const send = (text) => {
        server ??= this.connect(socket);
        server.send(text);
      };
      socket.onMessage((text) => {
        if (!route || !JSON.parse(text).shortcuts) return send(text);
        this.hellos.push({
          pass: () => send(text),
          refuse: () => socket.send(JSON.stringify(TOO_FAST)),
          cut: () => socket.close(),
        });
      });
    });

  connect(socket) {
    const server = socket.connectToServer();
    server.onMessage((text) => {
      socket.send(text);
      const { type, player } = JSON.parse(text);
      if (type === "welcome" && player !== null)
        socket.send(JSON.stringify({ type: "shortcut", route: this.routes.length + 1 }));
    });
    return server;
  }

  async nextHello() {
    await expect.poll(() => this.hellos.length).toBe(1);
    return this.hellos.pop();
  }
}

async function say(page, line) {
  await textBox(page, "Say something").fill(line);
  await button(page, "Send").click();
}

for (const [title, fates, redials] of [
  ["a page takes three shortcuts at most", ["pass", "pass", "pass"], 0],
  ["a page stays where it is if a shortcut refuses", ["refuse"], 0],
  ["a page whose shortcut breaks connects again and tries no other", ["cut"], 1],
]) {
  test(`${title}, and its command counts once`, async ({ club }) => {
    const [{ room }, relay] = [await club.carom("create --seats 3"), new Relay()];
    const joon = await club.seat(room, "Joon", FLAT);
    const mina = await club.open(`/r/${room}`, { ...FLAT, prepare: relay.prepare });
    await sitDown(mina, "Mina");
    const [first, dials] = [await relay.nextHello(), relay.dials];
    const lines = (page) => page.getByRole("log").locator("p");
    await say(joon, "meanwhile");
    await expect(lines(joon)).toHaveCount(1);
    // Unless the server is said to be down, a page whose command is held for long gives its socket up.
    if (redials === 0) await mina.route("**/healthz", (route) => route.fulfill({ status: 502 }));
    await button(mina, "I'm ready").click();
    if (redials === 0) await say(mina, "held");
    for (const [index, fate] of fates.entries()) (index === 0 ? first : await relay.nextHello())[fate]();

    await expect(button(mina, "I'm ready")).toHaveCount(0);
    await say(mina, "after");
    const said = ["Joon meanwhile", ...(redials === 0 ? ["Mina held"] : []), "Mina after"];
    for (const page of [mina, joon]) await expect(lines(page)).toHaveText(said);
    expect(relay.routes).toEqual(fates.map((_, index) => `${index + 1}`));
    expect(relay.dials).toBe(dials + redials);
    expect(await notices(mina)).toEqual([]);
  });
}
