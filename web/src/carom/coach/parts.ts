// What the coach adds to a table, loaded as one.

import "./coach.css";

export { startCoach } from "./engine.ts";
export { Hints } from "./Hints.tsx";
export { Review } from "./Review.tsx";
export { Why } from "./Why.tsx";
