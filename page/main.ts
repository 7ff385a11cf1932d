import type { Overview, ServiceStatus } from '../src/board/views.js';
import { get, RefusedError, token } from './api.js';
import { Board } from './board.js';
import { element, find, setItems, setText } from './dom.js';
import { keepingFocus } from './focus.js';
import { drawLinked } from './linked.js';
import { localTime } from './text.js';

const POLL_MS = 1000;
const TYPING_MS = 150;

const filter = find<HTMLInputElement>('#filter');
const login = find<HTMLFormElement>('#login');
const tokenInput = find<HTMLInputElement>('#token');

let board: Board | undefined;
let timer: number | undefined;
let latestPoll = 0;

function drawCluster({ context, server, state, watches, problem }: ServiceStatus['clusters'][number]): HTMLElement {
  const words: Record<string, string> = {
    watching: `connected, ${watches} ${watches === 1 ? 'watch' : 'watches'}`,
    idle: 'idle',
  };
  const text = [server, words[state] ?? `can't be seen: ${problem}`].filter(Boolean).join(' · ');
  const item = element('li', '', element('strong', '', context), ` ${text}`);
  item.dataset.state = state;
  return item;
}

function draw(overview: Overview & ServiceStatus, words: string): void {
  const { started, clusters, open } = overview;
  document.title = open.count > 0 ? `(${open.count}) untild` : 'untild';
  setText(find('#running'), `running since ${localTime(started)}`);
  find('#recent').dataset.empty = `Nothing has passed since untild started, at ${localTime(started)}.`;
  setItems(find('#clusters'), clusters, drawCluster);
  find('#failed-section').hidden = overview.failed.count === 0;

  // After a restart the same numbers belong to other waits.
  const run = Date.parse(started).toString(36);
  if (board?.run !== run) board = new Board(run, () => pollIn(0));
  board.draw(overview, words);
  drawLinked(run);
  showData(true);
}

function showData(shown: boolean): void {
  for (const selector of ['main', '#running', '#clusters']) find(selector).hidden = !shown;
}

function notify(text: string): void {
  setText(find('#notice'), text);
  find('#notice').hidden = !text;
  document.body.classList.toggle('stale', Boolean(text));
}

function askForToken(reason: string): void {
  // Someone who has given no token yet has done nothing wrong.
  notify(token.get() ? `untild says: ${reason}` : '');
  token.forget();
  board = undefined;
  document.title = 'untild';
  showData(false);
  login.hidden = false;
  tokenInput.focus();
}

function pollIn(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(() => void poll(), ms);
}

async function poll(): Promise<void> {
  const thisPoll = ++latestPoll;
  const words = filter.value.trim();
  const given = Object.entries({ filter: words, more: board?.boxes.more.join() ?? '' });
  const query = new URLSearchParams(given.filter(([, value]) => value)).toString();
  const answer = await get<Overview & ServiceStatus>(`v1/overview${query && `?${query}`}`).catch(
    (error: Error) => error,
  );
  // The reader has typed since, and a later poll is under way.
  if (thisPoll !== latestPoll) return;
  if (answer instanceof RefusedError && answer.status === 401) return askForToken(answer.message);
  pollIn(POLL_MS);
  if (answer instanceof RefusedError) notify(answer.message);
  else if (answer instanceof Error) notify('untild does not answer. This is what it last said; still trying.');
  else {
    notify('');
    keepingFocus(() => draw(answer, words));
  }
}

login.addEventListener('submit', (event) => {
  event.preventDefault();
  token.set(tokenInput.value.trim());
  login.reset();
  login.hidden = true;
  pollIn(0);
});
filter.addEventListener('input', () => pollIn(TYPING_MS));
pollIn(0);
