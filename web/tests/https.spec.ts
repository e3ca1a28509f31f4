// The page on a server that speaks HTTPS itself.

import { execSync } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./club.ts";
import { createRoom, organiser, signUp, sitIn, toLobby, winShortMatch } from "./members.ts";

test("members sign up and play over https and wss", async ({ unstartedClub: club, playwright }, info) => {
  const pem = info.outputPath("club.pem");
  execSync(`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=club \
    -addext subjectAltName=DNS:${club.host} -keyout - 2>/dev/null >'${pem}'`);
  const key = new X509Certificate(readFileSync(pem)).publicKey.export({ type: "spki", format: "der" });
  // A browser that trusts this one key. One that ignored every error would run no service worker.
  const trust = `--ignore-certificate-errors-spki-list=${createHash("sha256").update(key).digest("base64")}`;
  const { launchOptions } = info.project.use;
  club.browser = await playwright.chromium.launch({ ...launchOptions, args: [...launchOptions.args, trust] });
  club.scheme = "https";
  await club.start("--tls-cert", pem, "--tls-key", pem);

  const [host, other] = [await organiser(club), await signUp(club, "Mina")];
  const sockets: string[] = [];
  other.on("websocket", (socket) => sockets.push(socket.url()));
  await toLobby(host);
  await sitIn(club, other, await createRoom(host));
  await winShortMatch(host, other);
  expect(new Set(sockets)).toEqual(new Set([`wss://${club.host}:${club.port}/ws`]));
  expect((await other.context().cookies()).map(({ secure }) => secure)).toEqual([true, true]);
  await club.browser.close();
});
