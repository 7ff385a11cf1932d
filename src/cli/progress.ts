import { jsonLine, textLine } from '../http/respond.js';
import { now } from '../util/async.js';
import { startOf, span } from '../util/text.js';
import { UNREAD, type Line } from '../wait/progress.js';

/** Where a command shows the changes of its wait. */
interface ProgressView {
  change: (line: Line) => void;
  stop: () => void;
}

const REDRAW_MS = 250;
const ignore = (): void => {};

/** The text in rows that fit the terminal, so that it is known how many there are to erase. */
function toRows(text: string, width: number): string[] {
  const rows: string[] = [];
  for (let rest = text; rest; rest = rest.slice(rows.at(-1)!.length)) rows.push(startOf(rest, width) || rest);
  return rows;
}

function onTerminal(limitMs: number): ProgressView {
  const { stderr } = process;
  const started = now();
  let latest = UNREAD;
  let rowsShown = 0;
  function show(rows: string[]): void {
    const up = rowsShown > 1 ? `\x1b[${rowsShown - 1}A` : '';
    stderr.write(`\r${up}\x1b[J${rows.join('\n')}`);
    rowsShown = rows.length;
  }
  function draw(): void {
    const line = `[${span(Math.floor((now() - started) / 1000) * 1000)} of ${span(limitMs)}] ${latest}`;
    show(toRows(line, (stderr.columns || 80) - 1).slice(0, (stderr.rows || 24) - 1));
  }
  const timer = setInterval(draw, REDRAW_MS);
  return {
    change({ msg }) {
      latest = msg;
      draw();
    },
    stop() {
      clearInterval(timer);
      show([]);
    },
  };
}

/** Lines of JSON on stdout, or else on stderr a line for each change, which a terminal redraws in one place. */
export function showProgress(limitMs: number, { quiet, ndjson }: { quiet?: boolean; ndjson: boolean }): ProgressView {
  if (quiet) return { change: ignore, stop: ignore };
  if (ndjson) return { change: (line) => process.stdout.write(jsonLine(line)), stop: ignore };
  if (process.stderr.isTTY) return onTerminal(limitMs);
  return { change: (line) => process.stderr.write(textLine(line)), stop: ignore };
}
