// The club's screens, and its parts of other screens.

import type { VNode } from "preact";
import { ErrorPage } from "../shell/ErrorPage.tsx";
import { NewRoom } from "../shell/NewRoom.tsx";
import { t } from "../text/index.ts";
import { AccountPage } from "./AccountPage.tsx";
import { Invitation, NewPassword } from "./LinkPages.tsx";
import { MembersPage } from "./MembersPage.tsx";
import { OrganisersPage } from "./OrganisersPage.tsx";
import { ProfilePage } from "./ProfilePage.tsx";
import { ForMembers } from "./parts.tsx";
import { RankingPage } from "./RankingPage.tsx";
import { SignInPage } from "./SignIn.tsx";
import "./club.css";

export { AfterMatch } from "./AfterMatch.tsx";
export { Calls } from "./Calls.tsx";
export { Challenges } from "./Challenges.tsx";
export { ClubCard, OwnRooms } from "./LobbyCards.tsx";
export { WaitingMembers } from "./WaitingMembers.tsx";

export function screen({ pathname, searchParams, hash }: URL): VNode {
  if (pathname === "/sign-in" || pathname === "/sign-up")
    return <SignInPage key={pathname} isNew={pathname === "/sign-up"} next={searchParams.get("next")} />;
  if (pathname === "/invite") return <Invitation key={hash} />;
  if (pathname === "/new-password") return <NewPassword key={hash} />;
  if (pathname === "/account") return <ForMembers show={(account) => <AccountPage account={account} />} />;
  if (pathname === "/organise")
    return <ForMembers show={(account) => <OrganisersPage account={account} />} />;
  if (pathname === "/ranking") return <RankingPage />;
  if (pathname === "/members") return <MembersPage />;
  const [, encoded, challenge] = /^\/members\/([^/]+)(\/challenge)?$/.exec(pathname) ?? [];
  const name = encoded && decoded(encoded);
  if (!name) return <ErrorPage text={t().noSuchPage} />;
  if (challenge) return <ForMembers show={() => <NewRoom key={name} kind="carom" opponent={name} />} />;
  return <ProfilePage key={name} name={name} />;
}

/** None for what could be nobody's name. A name from an address must not bring marks of its own. */
function decoded(part: string): string | undefined {
  try {
    const name = decodeURIComponent(part);
    return /[\u2028-\u202e\u2066-\u2069]/.test(name) ? undefined : name;
  } catch {
    return undefined;
  }
}
