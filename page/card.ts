import type { Blocker, Holdup, Moment } from '../src/params/types.js';
import type { Listing, PartListing, Row } from '../src/board/views.js';
import { kindAndNameOf } from '../src/util/blocker-text.js';
import { get, RefusedError } from './api.js';
import { element, find, fromTemplate, setItems, setText } from './dom.js';
import { keepingFocus } from './focus.js';
import { toPlainText } from './plain-text.js';
import {
  blockersHeading,
  heldBy,
  holdupsOf,
  holdupText,
  linkTo,
  localTime,
  outcomeWord,
  span,
  unlistedBlockers,
  withGaps,
} from './text.js';

const FIRST_BLOCKERS = 10;
/** A longer subject may be cut in the heading, so the unfolded wait repeats it. */
const SHORT_SUBJECT = 60;
const COPIED_MS = 2000;

function drawBlocker(blocker: Blocker): HTMLElement {
  const { reason, message, since, hint, log } = blocker;
  return element(
    'li',
    '',
    element('strong', '', `${kindAndNameOf(blocker)} `),
    element('code', 'reason', reason),
    since && element('span', 'since', ` since ${localTime(since)}`),
    element('p', 'message', message),
    log && log.length > 0 && element('pre', 'log', log.join('\n')),
    hint && element('p', 'hint', hint),
  );
}

function drawPart(part: PartListing): HTMLElement {
  const item = element(
    'li',
    '',
    element('span', 'state', outcomeWord(part)),
    element('span', '', element('strong', '', part.title ?? part.check), ' ', element('code', 'subject', part.subject)),
    part.parts ? element('ul', '', ...part.parts.map(drawPart)) : element('p', '', part.msg),
  );
  item.dataset.state = part.outcome;
  return item;
}

const drawMoment = ({ at, msg, isGap }: Moment & { isGap?: boolean }): HTMLElement =>
  element('li', isGap ? 'gap' : '', element('span', '', span(at)), element('span', '', msg));

const drawHoldup = (text: string): HTMLElement => element('li', '', element('strong', ''), element('span', '', text));

/** One wait. Folded, it shows the row that the overview gave. Unfolded, it asks for the rest itself. */
export class Card {
  readonly root = fromTemplate<HTMLDetailsElement>('wait');
  /** The reader has clicked in it, so it stays on the page for as long as it is unfolded. */
  touched = false;
  /** untild no longer keeps this wait. */
  private gone = false;
  private row?: Row;
  private listing?: Listing;
  private showsAllBlockers = false;
  private loading = false;

  /** `run` identifies this start of untild, since wait numbers begin again after a restart. */
  constructor(
    readonly id: number,
    run: string,
  ) {
    this.root.dataset.id = String(id);
    const link = find<HTMLAnchorElement>('.link', this.root);
    link.href = linkTo(id, run);
    link.textContent = `Link to #${id}`;
    this.root.addEventListener('click', () => (this.touched = true));
    this.root.addEventListener('toggle', () => void this.load());
    this.part('copy').addEventListener('click', () => void this.copy(link.href));
    this.part('more-blockers').addEventListener('click', () => {
      this.showsAllBlockers = !this.showsAllBlockers;
      this.showBlockers(this.listing!);
    });
  }

  get isInUse(): boolean {
    return (this.touched && this.root.open) || this.root.contains(document.activeElement);
  }

  showRow(row: Row): void {
    // A slow answer must not make an ended wait look open again.
    if (this.row?.ended && !row.ended) return;
    // It folds as it ends, to make room for the next wait.
    if (row.ended && !this.row?.ended && !this.isInUse) this.root.open = false;
    this.row = row;
    const { check, title, subject, elapsed, limit, started, ended, last_seen } = row;
    const { passed, total } = last_seen ?? row;
    const texts = {
      outcome: outcomeWord(row),
      name: title ?? check,
      subject: title ? `${check} ${subject}` : subject,
      clock: ended ? `took ${span(elapsed)}` : `${span(limit - elapsed)} left of ${span(limit)}`,
      msg: row.msg,
      held: row.outcome === 'satisfied' ? heldBy(row) : '',
      asked: subject.length > SHORT_SUBJECT ? subject : '',
      'blockers-heading': blockersHeading(row),
      tally: `${passed} of ${total}${last_seen ? ' when last seen' : ''}`,
      times: `Started ${localTime(started)}${ended ? ` · ended ${localTime(ended)}` : ''}`,
    };
    for (const [name, text] of Object.entries(texts)) setText(this.part(name), text);
    this.root.dataset.state = row.outcome;
    this.root.classList.toggle('unseen', Boolean(last_seen));
    Object.assign(find('progress', this.root), { max: total || 1, value: passed });
  }

  /** Gets the wait in full, if it may have changed. */
  async load(): Promise<void> {
    if (this.listing?.ended || this.gone || this.loading) return;
    this.loading = true;
    try {
      const listing = await get<Listing>(`v1/waits/${this.id}`);
      keepingFocus(() => this.showListing(listing));
    } catch (error) {
      // The overview's own request meets any other failure too, and reports it.
      if (error instanceof RefusedError && error.status === 404) this.showGone(error.message);
    } finally {
      this.loading = false;
    }
  }

  private part(name: string): HTMLElement {
    return find(`.${name}`, this.root);
  }

  private showListing(listing: Listing): void {
    this.listing = listing;
    this.showRow(listing);
    setItems(this.part('parts'), listing.parts ?? [], drawPart);
    this.showBlockers(listing);
    this.showHoldups(holdupsOf(listing));
    setItems(this.part('timeline'), withGaps(listing.timeline), drawMoment);
  }

  /** The times change each second, so they are set apart from the text, which the reader may have selected. */
  private showHoldups(holdups: Holdup[]): void {
    const list = this.part('holdups');
    setItems(list, holdups.map(holdupText), drawHoldup);
    holdups.forEach(({ seconds }, index) => setText(find('strong', list.children[index]), span(seconds)));
  }

  private showBlockers(listing: Listing): void {
    const shown = this.showsAllBlockers ? listing.blockers : listing.blockers.slice(0, FIRST_BLOCKERS);
    const folded = listing.blockers.length - shown.length;
    const unlisted = unlistedBlockers(listing);
    setItems(this.part('blockers'), shown, drawBlocker);
    // The button stays once it is pressed, and so keeps the keyboard's focus.
    const fewer = shown.length > FIRST_BLOCKERS ? 'Show fewer' : '';
    setText(this.part('more-blockers'), folded > 0 ? `Show ${folded} more` : fewer);
    setText(this.part('unlisted'), unlisted > 0 ? `${unlisted} further ones are not listed.` : '');
  }

  private showGone(reason: string): void {
    this.gone = true;
    if (this.row?.ended) return setText(this.part('unlisted'), reason);
    this.root.dataset.state = 'gone';
    setText(this.part('outcome'), 'not kept');
    setText(this.part('clock'), '');
    setText(this.part('msg'), reason);
  }

  private async copy(link: string): Promise<void> {
    if (!this.listing) return;
    const text = toPlainText(this.listing, link);
    try {
      await navigator.clipboard.writeText(text);
      setText(this.part('copied'), 'Copied');
      setTimeout(() => setText(this.part('copied'), ''), COPIED_MS);
    } catch {
      // Browsers give no clipboard to a page that came over plain HTTP from another host.
      const area = find<HTMLTextAreaElement>('textarea', this.root);
      Object.assign(area, { value: text, hidden: false });
      area.select();
      setText(this.part('copied'), 'Selected below: press Ctrl-C');
    }
  }
}
