// The wait that the URL's fragment names. It is shown at the top of the page.
import { Card } from './card.js';
import { find, setChildren } from './dom.js';
import { notePlace } from './focus.js';

const section = find('#linked-section');

let run: string | undefined;
let card: Card | undefined;
/** The bar or link that opened the wait, and how far down the screen it was. */
let opener: { findPlace: () => HTMLElement | undefined; top: number } | undefined;

/** `currentRun` identifies this start of untild. A link from an earlier one shows no wait. */
export function drawLinked(currentRun: string): void {
  if (run !== currentRun) card = undefined;
  run = currentRun;
  const [, id, runOfLink = run] = /^#wait-(\d+)(?:-(\w+))?$/.exec(location.hash) ?? [];
  section.hidden = id === undefined;
  if (id === undefined || runOfLink !== run) card = undefined;
  else if (card?.id !== Number(id)) {
    card = new Card(Number(id), run);
    card.root.open = card.touched = true;
  }
  setChildren(find('#linked'), card ? [card.root] : []);
  void card?.load();
}

function goToWait(): void {
  if (card) card.root.open = true;
  scrollTo(0, 0);
  (card ? find('summary', card.root) : find('#close')).focus();
}

function goToOpener(): void {
  const place = (opener?.findPlace ?? notePlace(section))();
  place?.focus({ preventScroll: true });
  if (place && opener) scrollBy(0, place.getBoundingClientRect().top - opener.top);
}

addEventListener('hashchange', () => {
  if (run === undefined) return;
  drawLinked(run);
  if (section.hidden) goToOpener();
  else goToWait();
});

addEventListener('click', ({ target }) => {
  const link = (target as Element).closest<HTMLAnchorElement>('a[href^="#wait-"]');
  if (!link || section.contains(link)) return;
  opener = { findPlace: notePlace(link), top: link.getBoundingClientRect().top };
  // The fragment stays the same, so no `hashchange` will follow.
  if (link.hash === location.hash) goToWait();
});

section.addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') find('#close').click();
});
