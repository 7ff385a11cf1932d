import type { Bar, Chart } from '../src/board/views.js';
import type { Boxes } from './boxes.js';
import { find, fromTemplate, setChildren, setText } from './dom.js';
import { heldBy, linkTo, localTime, outcomeWord, span } from './text.js';

/** Says how the bar's worst wait ended and what held it. If the bar has several waits, it says which one that is. */
function whyOf({ title, count, worst }: Bar): string {
  const outcome = worst.outcome === 'satisfied' ? '' : outcomeWord(worst);
  const why = [outcome, heldBy(worst) || (outcome && worst.msg)].filter(Boolean).join(', ');
  const host = worst.title?.slice(title.length).trim() || worst.subject;
  return why && host && count > 1 ? `${host}: ${why}` : why;
}

function showBar(line: HTMLAnchorElement, bar: Bar, axisSeconds: number, run: string): void {
  const { check, title, subject, count, at, seconds, worst } = bar;
  const name = title || `${check} ${subject}`;
  line.href = linkTo(worst.id, run);
  line.title = `Started ${localTime(worst.started)}`;
  line.dataset.state = worst.outcome;
  setText(find('.step', line), count > 1 ? `${name} × ${count}` : name);
  setText(find('.took', line), span(seconds));
  setText(find('.why', line), whyOf(bar));
  const share = (part: number): string => `${(100 * part) / (axisSeconds || 1)}%`;
  Object.assign(find('.length', line).style, { left: share(at), width: share(seconds) });
}

function createBar(): HTMLAnchorElement {
  const line = fromTemplate<HTMLAnchorElement>('bar');
  // A bar is a link, but it looks like the rows that Space unfolds.
  line.addEventListener('keydown', (event) => {
    if (event.key !== ' ') return;
    event.preventDefault();
    line.click();
  });
  return line;
}

export function drawChart({ count, seconds, bars }: Chart, run: string, boxes: Boxes): void {
  find('#chart-section').hidden = count === 0;
  setText(find('#chart-length'), `· ${span(seconds)}`);
  const lines = bars.map((bar) => {
    const line = boxes.get(`bar ${bar.worst.id}`, createBar);
    showBar(line, bar, seconds, run);
    return line;
  });
  setChildren(find('#chart'), [...lines, ...boxes.moreButton('chart', count - bars.length, ', all shorter')]);
}
