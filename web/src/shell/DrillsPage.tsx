import type { FunctionComponent, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { orReload } from "../browser/assets.ts";
import { t } from "../text/index.ts";
import { ErrorPage } from "./ErrorPage.tsx";

type Props = { link: URLSearchParams };

/** The drills load only when they are opened. */
export function DrillsPage({ link }: Props): VNode {
  const [loaded, setLoaded] = useState<{ Drills?: FunctionComponent<Props> }>();
  useEffect(() => {
    orReload(import("../carom/coach/Drills.tsx").then(({ load }) => load())).then(
      (Drills) => setLoaded({ Drills }),
      () => setLoaded({}),
    );
  }, []);
  if (!loaded) return <p class="page centred dim">{t().loading}</p>;
  return loaded.Drills ? <loaded.Drills key={link} link={link} /> : <ErrorPage text={t().noCoach} />;
}
