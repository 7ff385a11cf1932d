// Keeps the keyboard's place while the page changes under it.
import { isFoldedAway } from './dom.js';

/** What Tab stops at, in order. The filter is left out, since focusing it would raise a phone's keyboard. */
function tabStops(): HTMLElement[] {
  const all = document.querySelectorAll<HTMLElement>('main :is(summary, a, button:not(:empty))');
  return [...all].filter((each) => !each.closest('[hidden]') && !isFoldedAway(each));
}

/** Returns a function that later finds `element` again. If it is gone by then, that finds what is in its place. */
export function notePlace(element: Element): () => HTMLElement | undefined {
  const before = tabStops().filter((each) => element.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_PRECEDING);
  return () => {
    const stops = tabStops();
    const previous = before.findLast((each) => stops.includes(each));
    const next = stops[stops.findIndex((each) => each === previous) + 1];
    return stops.find((each) => each === element) ?? next ?? previous;
  };
}

/** Runs `draw`, and then restores the focus if it was lost. The page scrolls to it only if it was on the screen. */
export function keepingFocus(draw: () => void): void {
  const focused = document.activeElement;
  if (!focused || focused === document.body) return draw();
  const findPlace = notePlace(focused);
  const { top, bottom } = focused.getBoundingClientRect();
  draw();
  if (document.activeElement !== focused) findPlace()?.focus({ preventScroll: bottom < 0 || top > innerHeight });
}
