import { element, setText } from './dom.js';

/** The most keys that untild accepts in the parameter `more`. */
const MAX_MORE = 40;

/** Keeps elements from one drawing to the next, and with them the focus and what is unfolded. */
export class Boxes {
  private current = new Map<string, HTMLElement>();
  private earlier = this.current;
  /** The keys of the lists whose "more" button was pressed, once for each press. */
  more: string[] = [];

  constructor(private readonly onMore: () => void) {}

  /** Begins a drawing. The elements that it does not ask for are forgotten. */
  begin(): void {
    this.earlier = this.current;
    this.current = new Map();
  }

  get<T extends HTMLElement>(key: string, create: () => T): T {
    const box = (this.earlier.get(key) as T | undefined) ?? create();
    this.current.set(key, box);
    return box;
  }

  /** The button at the end of a list, if `count` items are left out of it. */
  moreButton(key: string, count: number, remark = ''): HTMLElement[] {
    if (count <= 0) return [];
    // Each press replaces the button, so the focus goes to the first new item and not past them all.
    const presses = this.more.filter((each) => each === key).length;
    const button = this.get(`more ${key} ${presses}`, () => element('button', 'more'));
    button.onclick = () => {
      this.more = [...this.more, key].slice(-MAX_MORE);
      this.onMore();
    };
    setText(button, `${count} more${remark}`);
    return [button];
  }
}
