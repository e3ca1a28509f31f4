import { render } from "preact";
import { orReload } from "./browser/assets.ts";
import { loadEngine } from "./carom/engine.ts";
import { keepForOffline } from "./offline/register.ts";
import { followAccount } from "./online/account.ts";
import { App } from "./shell/App.tsx";
import { t } from "./text/index.ts";
import { surviveTranslation } from "./ui/translation.tsx";
import "./styles/base.css";
import "./styles/rooms.css";
import "./styles/play.css";
import "./styles/competition.css";
import "./styles/controls.css";
import "./styles/coaching.css";
import "./styles/search.css";
import "./styles/marks.css";

surviveTranslation();
const root = document.getElementById("app") as HTMLElement;
orReload(loadEngine())
  .finally(() => document.getElementById("unloaded")?.remove())
  .then(
    () => {
      followAccount();
      render(<App />, root);
      keepForOffline();
    },
    () => render(<p class="page">{t().refusals["not-loaded"]}</p>, root),
  );
