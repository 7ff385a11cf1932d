import type { CauseGroup, Group, Row, Section } from '../src/board/views.js';
import type { Boxes } from './boxes.js';
import { Card } from './card.js';
import { find, fromTemplate, isFoldedAway, setChildren, setText } from './dom.js';
import { span } from './text.js';

/** A group with fewer similar waits than this is shown as single waits. */
const MIN_GROUP = 4;
/** With more open waits than this, new ones arrive folded. */
const MAX_UNFOLDED = 5;
/** A wait that ends stays among the open ones for this long, so that the reader sees how it ended. */
const LINGER_MS = 5000;

const countOf = (groups: { count: number }[]): number => groups.reduce((total, { count }) => total + count, 0);
const rowsOf = ({ causes }: Group): Row[] => causes.flatMap(({ waits }) => waits);

/** One of the page's three lists. A wait never moves to another list: that one makes its own card for it. */
export class WaitSection {
  private readonly cards = new Map<number, Card>();
  /** The cards that the overview no longer lists, and when it dropped them. They stay in their places for now. */
  private readonly staying = new Map<Card, number>();
  /** The cards that the reader is using. They are noted before drawing, since a card that is moved loses the focus. */
  private inUse = new Set<Card>();
  private unfoldNewWaits = false;

  constructor(
    readonly name: 'open' | 'failed' | 'recent',
    private readonly run: string,
    private readonly boxes: Boxes,
  ) {}

  draw({ count, matching, groups }: Section, isNewFilter: boolean): void {
    this.inUse = new Set([...this.cards.values()].filter((card) => card.isInUse));
    this.unfoldNewWaits = count <= MAX_UNFOLDED;
    this.dropUnlisted(new Set(groups.flatMap(rowsOf).map(({ id }) => id)), isNewFilter);

    const list = find(`#${this.name}`);
    setText(find(`#${this.name}-count`), matching < count ? `· ${matching} of ${count}` : `· ${count}`);
    list.classList.toggle('filtered', matching < count);
    const listed = groups.flatMap((group) => this.drawGroup(group));
    this.fill(list, [...listed, ...this.boxes.moreButton(this.name, matching - countOf(groups))]);
    for (const card of this.cards.values()) if (card.root.open || this.staying.has(card)) void card.load();
  }

  /** Forgets the cards that are not `listed`, except those that are in use and those that have just ended. */
  private dropUnlisted(listed: Set<number>, isNewFilter: boolean): void {
    for (const card of this.cards.values()) {
      const droppedAt = this.staying.get(card) ?? Date.now();
      this.staying.delete(card);
      if (listed.has(card.id)) continue;
      const lingers = this.name === 'open' && !isNewFilter && Date.now() - droppedAt < LINGER_MS;
      if ((lingers || this.inUse.has(card)) && !isFoldedAway(card.root)) this.staying.set(card, droppedAt);
      else this.cards.delete(card.id);
    }
  }

  /** Sets the items of a list. A card that stays keeps its place, or takes that of the box that it was in. */
  private fill(list: HTMLElement, listed: HTMLElement[]): void {
    const staying = [...this.staying.keys()].map(({ root }) => root);
    const items = [...listed];
    let place = 0;
    for (const old of list.children) {
      const index = items.indexOf(old as HTMLElement);
      if (index >= 0) place = index + 1;
      else for (const root of staying) if (old.contains(root)) items.splice(place++, 0, root);
    }
    setChildren(list, items);
  }

  private drawGroup(group: Group): HTMLElement[] {
    const rows = rowsOf(group);
    if (group.count < MIN_GROUP && rows.length === group.count) {
      // Open waits are listed oldest first, and ended ones newest first.
      rows.sort((one, other) => (one.ended ? other.id - one.id : one.id - other.id));
      return rows.map((row) => this.drawCard(row));
    }
    const box = this.boxes.get(group.key, () => fromTemplate('group'));
    setText(find('.count', box), `${group.count} waits`);
    setText(find('.name', box), group.title || group.check);
    setText(find('.subject', box), group.title ? `${group.check} ${group.subject}` : group.subject);
    const causes = group.causes.map((cause) => this.drawCause(cause));
    const more = this.boxes.moreButton(group.key, group.count - countOf(group.causes));
    this.fill(find('.causes', box), [...causes, ...more]);
    return [box];
  }

  private drawCause({ key, cause, count, standsOut, slow, waits }: CauseGroup): HTMLElement {
    const box = this.boxes.get(`cause ${key}`, () => fromTemplate<HTMLDetailsElement>('cause'));
    const list = find('.members', box);
    const used = [...this.inUse].filter(({ id, root }) => list.contains(root) || waits.some((row) => row.id === id));
    // The page unfolds a cause while it stands out, and never folds one that the reader is using.
    const isInUse = used.length > 0 || box.contains(document.activeElement);
    if (standsOut !== box.classList.contains('stands-out') && (standsOut || !isInUse)) box.open = standsOut;
    // A wait that the reader is using must stay in sight when its cause changes.
    if (used.some(({ root }) => !list.contains(root))) box.open = true;
    box.classList.toggle('stands-out', standsOut);
    box.dataset.state = waits[0]!.outcome;
    setText(find('.count', box), String(count));
    setText(find('.slow', box), slow && `Slow: ${span(slow.seconds)}, against ${span(slow.usual)} for most.`);
    setText(find('.cause-text', box), cause);
    this.fill(list, [...waits.map((row) => this.drawCard(row)), ...this.boxes.moreButton(key, count - waits.length)]);
    return box;
  }

  private drawCard(row: Row): HTMLElement {
    let card = this.cards.get(row.id);
    if (!card) {
      card = new Card(row.id, this.run);
      const isOneOffCheck = row.limit === 0;
      card.root.open = this.unfoldNewWaits && !row.ended && !isOneOffCheck;
      this.cards.set(row.id, card);
    }
    card.showRow(row);
    return card.root;
  }
}
