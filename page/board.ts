import type { CauseGroup, Chart, Group, Overview, Row, Section } from '../src/board/views.js';
import { Card } from './card.js';
import { showBar } from './chart.js';
import { element, find, fromTemplate, setChildren, setText } from './dom.js';
import { span } from './text.js';

/** A group with fewer similar waits than this is shown as single waits. */
const MIN_GROUP = 4;
/** With more open waits than this, new ones arrive folded. */
const MAX_UNFOLDED = 5;
/** A cause stands out when at most this share of its group has it. */
const ODD_SHARE = 0.1;
/** At most this many cards that the reader has unfolded stay on the page after the overview drops them. */
const MAX_HELD = 20;
/** Of the ended waits that the page unfolded by itself, only the latest few stay unfolded. */
const MAX_LEFT_UNFOLDED = 2;
/** The most keys that untild accepts in the parameter `more`. */
const MAX_MORE = 40;

const SECTIONS = ['open', 'failed', 'recent'] as const;
type SectionName = (typeof SECTIONS)[number];

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function sectionOf({ row }: Card): SectionName {
  if (!row?.ended) return 'open';
  return row.outcome === 'satisfied' || row.limit === 0 ? 'recent' : 'failed';
}

const isInUse = ({ touched, root }: Card): boolean => (touched && root.open) || root.contains(document.activeElement);

/** The chart and the three lists of waits. Elements are kept from one drawing to the next, and with them what is unfolded. */
export class Board {
  private cards = new Map<number, Card>();
  private boxes = new Map<string, HTMLElement>();
  /** The elements of the previous drawing. Any that this drawing does not reuse are dropped. */
  private earlier = { cards: this.cards, boxes: this.boxes };
  private unfoldNewWaits = false;
  /** The waits that were open at the drawing before. */
  private wereOpen = new Set<number>();
  /** The cards that the reader is using. They are noted before drawing, since a card that is moved loses the focus. */
  private inUse = new Set<Card>();
  /** The keys of the lists whose "more" button was pressed, once for each press. */
  more: string[] = [];

  constructor(
    readonly run: string,
    private readonly onMore: () => void,
  ) {}

  draw(overview: Overview): void {
    this.earlier = { cards: this.cards, boxes: this.boxes };
    this.inUse = new Set([...this.cards.values()].filter(isInUse));
    this.cards = new Map();
    this.boxes = new Map();
    this.unfoldNewWaits = overview.open.count <= MAX_UNFOLDED;

    const listed = SECTIONS.map((name) => this.drawSection(name, overview[name]));
    const held = this.holdUnfolded();
    SECTIONS.forEach((name, index) => {
      const heldHere = held.filter((card) => sectionOf(card) === name).map(({ root }) => root);
      setChildren(find(`#${name}`), [...heldHere, ...listed[index]!]);
    });
    this.drawChart(overview.chart);
    const stillOpen = overview.open.groups.flatMap(({ causes }) => causes.flatMap(({ waits }) => waits));
    this.wereOpen = new Set(stillOpen.map(({ id }) => id));
    this.foldOld();
    for (const card of this.cards.values()) void card.load();
  }

  private drawChart({ count, seconds, bars }: Chart): void {
    find('#chart-section').hidden = count === 0;
    setText(find('#chart-length'), `· ${span(seconds)}`);
    const lines = bars.map((bar) => {
      const line = this.box(`bar ${bar.worst.id}`, () => fromTemplate<HTMLAnchorElement>('bar'));
      showBar(line, bar, seconds, this.run);
      return line;
    });
    setChildren(find('#chart'), [...lines, ...this.drawMore('chart', count - bars.length, ', all shorter')]);
  }

  /** Folds older ended waits, or each step of a long install would stay unfolded. */
  private foldOld(): void {
    const left = [...this.cards.values()].filter((card) => card.unfoldedByPage && card.row?.ended && !isInUse(card));
    left.sort((one, other) => other.row!.ended!.localeCompare(one.row!.ended!));
    for (const card of left.slice(MAX_LEFT_UNFOLDED)) card.root.open = card.unfoldedByPage = false;
  }

  /** The cards that the reader has unfolded, and that have dropped out of the overview. */
  private holdUnfolded(): Card[] {
    const dropped = [...this.earlier.cards.values()].filter(({ id }) => !this.cards.has(id));
    const held = dropped.filter((card) => this.inUse.has(card)).slice(0, MAX_HELD);
    for (const card of held) this.cards.set(card.id, card);
    return held;
  }

  private drawSection(name: SectionName, { count, matching, groups }: Section): HTMLElement[] {
    setText(find(`#${name}-count`), matching < count ? `· ${matching} of ${count}` : `· ${count}`);
    find(`#${name}`).classList.toggle('filtered', matching < count);
    const elements = groups.flatMap((group) => this.drawGroup(group));
    return [...elements, ...this.drawMore(name, matching - sum(groups.map((group) => group.count)))];
  }

  private drawGroup(group: Group): HTMLElement[] {
    const { key } = group;
    const rows = group.causes.flatMap(({ waits }) => waits);
    if (group.count < MIN_GROUP && rows.length === group.count) {
      // Open waits are listed oldest first, and ended ones newest first.
      rows.sort((one, other) => (one.ended ? other.id - one.id : one.id - other.id));
      return rows.map((row) => this.drawCard(row));
    }
    const box = this.box(key, () => fromTemplate('group'));
    setText(find('.count', box), `${group.count} waits`);
    setText(find('.name', box), group.title || group.check);
    setText(find('.subject', box), group.title ? `${group.check} ${group.subject}` : group.subject);
    const causes = group.causes.map((cause) => this.drawCause(cause, group));
    const unlisted = group.count - sum(group.causes.map(({ count }) => count));
    setChildren(find('.causes', box), [...causes, ...this.drawMore(key, unlisted)]);
    return [box];
  }

  private drawCause({ key, cause, count, waits }: CauseGroup, group: Group): HTMLElement {
    const box = this.box(`cause ${key}`, () => fromTemplate<HTMLDetailsElement>('cause'));
    const commonest = group.causes.at(-1)!;
    const isOdd = count < commonest.count && count <= Math.max(1, group.count * ODD_SHARE);
    if (isOdd && !box.classList.contains('odd')) box.open = true;
    box.classList.toggle('odd', isOdd);
    box.dataset.state = waits[0]!.outcome;
    setText(find('.count', box), String(count));
    setText(find('.text', box), cause);

    const list = find('.members', box);
    // An unfolded wait that moves here, as when it ends, must stay in sight.
    const movesIn = ({ id, ended }: Row): boolean => {
      const card = this.earlier.cards.get(id);
      if (!card || card.root.parentElement === list) return false;
      return this.inUse.has(card) || (card.root.open && ended !== undefined && this.wereOpen.has(id));
    };
    if (waits.some(movesIn)) box.open = true;
    setChildren(list, [...waits.map((row) => this.drawCard(row)), ...this.drawMore(key, count - waits.length)]);
    return box;
  }

  private drawCard(row: Row): HTMLElement {
    let card = this.earlier.cards.get(row.id);
    if (!card) {
      card = new Card(row.id, this.run);
      const isOneOffCheck = row.limit === 0;
      card.root.open = card.unfoldedByPage = this.unfoldNewWaits && !row.ended && !isOneOffCheck;
    }
    card.showRow(row);
    this.cards.set(row.id, card);
    return card.root;
  }

  private drawMore(key: string, count: number, remark = ''): HTMLElement[] {
    if (count <= 0) return [];
    const button = this.box(`more ${key}`, () => element('button', 'more'));
    button.onclick = () => {
      this.more = [...this.more, key].slice(-MAX_MORE);
      this.onMore();
    };
    setText(button, `${count} more${remark}`);
    return [button];
  }

  private box<T extends HTMLElement>(key: string, create: () => T): T {
    const box = (this.earlier.boxes.get(key) as T | undefined) ?? create();
    this.boxes.set(key, box);
    return box;
  }
}
