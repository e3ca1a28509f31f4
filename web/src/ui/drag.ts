/**
 * For `touchmove` wherever `touch-action` is `none`. Chromium would otherwise take a flick for a scroll that coasts on
 * unseen, and would spend the next tap on stopping it.
 */
export function keepDrag(event: TouchEvent): void {
  event.preventDefault();
}
