import type { VNode } from "preact";
import { address } from "../browser/router.ts";
import { muted } from "../browser/settings.ts";
import { Basics } from "../carom/practice/Basics.tsx";
import { Help } from "../carom/practice/Help.tsx";
import { Solo } from "../carom/practice/Solo.tsx";
import { Versus } from "../carom/practice/Versus.tsx";
import { hasClub, member } from "../online/member.ts";
import { SignInLink } from "../rooms/SignInLink.tsx";
import { language, t } from "../text/index.ts";
import { Button } from "../ui/fields.tsx";
import { asMember } from "../ui/labels.ts";
import { profilePath } from "../ui/marks.tsx";
import { Notices } from "../ui/Notices.tsx";
import { openDialogCount } from "../ui/notify.ts";
import { ClubPart, ClubScreen, LadderScreen, TournamentScreen } from "./club-parts.tsx";
import { session } from "./current-room.ts";
import { DrillsPage } from "./DrillsPage.tsx";
import { ErrorPage } from "./ErrorPage.tsx";
import icon from "./icon.svg";
import { Lobby } from "./Lobby.tsx";
import { NewRoom } from "./NewRoom.tsx";
import { PairPage } from "./PairPage.tsx";
import { PasswordDialog } from "./PasswordDialog.tsx";
import { ReplayPage } from "./ReplayPage.tsx";
import { RoomPage } from "./RoomPage.tsx";

const CLUB_SCREENS = [
  "sign-in",
  "sign-up",
  "invite",
  "new-password",
  "account",
  "members",
  "ranking",
  "organise",
];

export function App(): VNode {
  const other = language.value === "ko" ? "en" : "ko";
  return (
    <>
      <header class="top">
        <a class="brand" href="/" translate={false}>
          <img src={icon} alt="" />
          Carom
        </a>
        <Button look="quiet" onClick={() => (muted.value = !muted.value)}>
          {muted.value ? t().soundOff : t().soundOn}
        </Button>
        <button
          type="button"
          class="quiet"
          lang={other}
          translate={false}
          onClick={() => (language.value = other)}
        >
          {other === "ko" ? "한국어" : "English"}
        </button>
        {hasClub.value && <AccountLink />}
      </header>
      <main>
        {member.value && <ClubPart show={({ Calls }) => <Calls />} />}
        {member.value && <ClubPart show={({ Challenges }) => <Challenges />} />}
        {screen(address.value)}
      </main>
      <PasswordDialog />
      {openDialogCount.value === 0 && <Notices />}
    </>
  );
}

/** A stray tap must not take a player from their seat. */
function AccountLink(): VNode | null {
  const isSeated = session.value?.me.value !== undefined && !session.value.ended.value;
  if (!member.value) return isSeated ? null : <SignInLink look="quiet" />;
  const { name } = member.value;
  return (
    <a class="button quiet account-link" href={profilePath(name)} target={isSeated ? "_blank" : undefined}>
      {asMember(name)}
    </a>
  );
}

function screen(url: URL): VNode {
  const { pathname, searchParams, hash } = url;
  const [, name = "", ...rest] = pathname.split("/");
  const id = rest.join("/");
  if (pathname === "/") return <Lobby />;
  if (name === "new") return <NewRoom key={id} kind={id || "carom"} />;
  if (name === "r") return <RoomPage key={id} code={id} />;
  if (name === "m") return <ReplayPage key={id} record={id} />;
  if (name === "help" && id === "") return <Help />;
  if (name === "practice" && id === "") return <Solo key={url} link={searchParams} />;
  if (name === "practice" && id === "ai") return <Versus />;
  if (name === "practice" && id === "drills") return <DrillsPage link={searchParams} />;
  if (name === "practice" && id === "basics") return <Basics />;
  if (hasClub.value && pathname === "/pair") return <PairPage hash={hash} />;
  if (hasClub.value && CLUB_SCREENS.includes(name)) return <ClubScreen show={({ screen }) => screen(url)} />;
  if (hasClub.value && (name === "t" || name === "tournaments"))
    return <TournamentScreen show={({ screen }) => screen(url)} />;
  if (hasClub.value && pathname === "/ladder")
    return <LadderScreen show={({ LadderPage }) => <LadderPage />} />;
  return <ErrorPage text={t().noSuchPage} />;
}
