// Fetches a match's record, checks it, and hands it to its game.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { get } from "../online/http.ts";
import type { Refusal, Wire } from "../online/wire.ts";
import type { GameModule, Step } from "../rooms/game.ts";
import { refusalText, t } from "../text/index.ts";
import { notify } from "../ui/notify.ts";
import { ErrorPage } from "./ErrorPage.tsx";
import { loadGame } from "./registry.ts";

type Loaded = { game: GameModule; steps: Step<Wire>[] };

async function load(record: string): Promise<Loaded> {
  const [header = "", started = "", ...lines] = (await get(`matches/${record}`)).trimEnd().split("\n");
  const game = await loadGame(JSON.parse(header).kind);
  const mirror = game.Mirror.ofRecord(header, started);
  let after = JSON.parse(mirror.state());
  const steps = lines.map((line) => {
    const before = after;
    if (mirror.apply(line) !== undefined) notify(t().mismatch);
    after = JSON.parse(mirror.state());
    return { event: JSON.parse(line), before, after };
  });
  mirror.free();
  return { game, steps };
}

export function ReplayPage({ record }: { record: string }): VNode {
  const [result, setResult] = useState<Loaded | Refusal>();
  useEffect(() => void load(record).then(setResult, setResult), [record]);
  if (!result) return <p class="page centred dim">{t().loading}</p>;
  if (!("steps" in result)) {
    return (
      <ErrorPage
        text={refusalText(result.code === "malformed" ? { ...result, code: "no-such-record" } : result)}
      />
    );
  }
  const download = (
    <a class="button" href={`/api/matches/${record}`} download={`carom-${record.slice(0, 8)}.jsonl`}>
      {t().downloadRecord}
    </a>
  );
  return <result.game.Replay steps={result.steps} actions={download} />;
}
