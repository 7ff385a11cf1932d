import type { Bar } from '../src/board/views.js';
import { find, setText } from './dom.js';
import { heldBy, linkTo, localTime, outcomeWord, span } from './text.js';

/** Fills one line of the chart, whose axis is `axisSeconds` long. */
export function showBar(line: HTMLAnchorElement, bar: Bar, axisSeconds: number, run: string): void {
  const { check, title, subject, count, at, seconds, worst } = bar;
  const name = title || `${check} ${subject}`;
  const outcome = worst.outcome === 'satisfied' ? '' : outcomeWord(worst);
  const why = [outcome, heldBy(worst) || (outcome && worst.msg)].filter(Boolean).join(', ');
  line.href = linkTo(worst.id, run);
  line.title = `${name}\nStarted ${localTime(worst.started)}\n${why}`;
  line.dataset.state = worst.outcome;
  setText(find('.step', line), count > 1 ? `${name} × ${count}` : name);
  setText(find('.took', line), span(seconds));
  setText(find('.why', line), why);
  const share = (part: number): string => `${(100 * part) / (axisSeconds || 1)}%`;
  Object.assign(find('.length', line).style, { left: share(at), width: share(seconds) });
}
