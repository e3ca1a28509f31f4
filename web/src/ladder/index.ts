// The bots that stay online: playing one, and their ladder.

import "../club/club.css";
import "./ladder.css";

export { AwaitedBot } from "./AwaitedBot.tsx";
export { BotsCard } from "./BotsCard.tsx";
export { LadderPage } from "./LadderPage.tsx";
