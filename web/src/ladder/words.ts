import { language } from "../text/index.ts";
import { en } from "./words.en.ts";
import { ko } from "./words.ko.ts";

export function w(): typeof en {
  return language.value === "ko" ? ko : en;
}
