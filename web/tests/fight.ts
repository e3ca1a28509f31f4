// A server for tests that end a fight themselves.

import { mkdirSync, writeFileSync } from "node:fs";

/** A fight runs in real time, and must not end by itself. */
export async function startWithHarmlessFoes(club) {
  const folder = `${club.folder}/sheets`;
  mkdirSync(folder, { recursive: true });
  for (const [sheet, foe] of Object.entries({ e_mobb: "slime", e_bossb: "ogre" }))
    writeFileSync(
      `${folder}/${sheet}.csv`,
      `Name,AtkSpeed,DelayBeforeAtk,DelayAfterAtk,Damage\n${foe},100,900,900,0`,
    );
  await club.start("--sheets", `arena=${folder}`);
}
