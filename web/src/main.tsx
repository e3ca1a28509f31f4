import { render } from "preact";
import { loadEngine } from "./carom/engine.ts";
import { App } from "./shell/App.tsx";
import { t } from "./text/index.ts";
import "./styles/base.css";
import "./styles/rooms.css";
import "./styles/play.css";
import "./styles/controls.css";

const root = document.getElementById("app") as HTMLElement;
loadEngine().then(
  () => render(<App />, root),
  () => render(<p class="page">{t().cannotLoad}</p>, root),
);
