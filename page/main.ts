// Whatever comes from the cluster is added as text, never as markup.
const POLL_MS = 1000;
const PATIENCE_MS = 10_000;
/** With more open waits than this, new ones arrive folded. */
const UNFOLDED = 5;
const TOKEN = 'untild-token';

const $ = (selector) => document.querySelector(selector);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean));
  return made;
}

function span(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  if (seconds < 10) return `${Math.max(0, seconds).toFixed(1)}s`;
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  return `${Math.floor(whole / 3600)}h ${Math.floor((whole % 3600) / 60)}m`;
}

const shown = new WeakMap();

/** Leaves alone what has not changed, so that selected text stays selected. */
function fill(target, items, draw = String) {
  const json = JSON.stringify(items);
  if (shown.get(target) !== json) target.replaceChildren(...items.map(draw));
  shown.set(target, json);
}

function drawCluster({ context, server, state, watches, problem }) {
  const words = { watching: `connected, ${watches} ${watches === 1 ? 'watch' : 'watches'}`, idle: 'idle' };
  const text = [server, words[state] ?? `can't be seen: ${problem}`].filter(Boolean).join(' · ');
  const item = element('li', '', element('strong', '', context), ` ${text}`);
  item.dataset.state = state;
  return item;
}

function drawBlocker({ kind, namespace, name, reason, message, since, hint }) {
  return element(
    'li',
    '',
    element('strong', '', `${kind} ${namespace ? `${namespace}/` : ''}${name} `),
    element('code', 'reason', reason),
    since && element('span', 'since', ` since ${new Date(since).toLocaleString()}`),
    element('p', 'message', message),
    hint && element('p', 'hint', hint),
  );
}

const drawMoment = ({ at, msg }) => element('li', '', element('span', '', span(at)), element('span', '', msg));

function update(card, { check, subject, outcome, elapsed, limit, passed, total, msg, blockers, timeline }) {
  const part = (name) => card.querySelector(`.${name}`);
  const open = outcome === 'open';
  const texts = {
    outcome: open ? 'waiting' : outcome,
    clock: open ? `${span(limit - elapsed)} left of ${span(limit)}` : `took ${span(elapsed)}`,
    tally: `${passed} of ${total}`,
    check,
    subject,
    msg,
  };
  for (const [name, text] of Object.entries(texts)) fill(part(name), [text]);
  card.dataset.state = outcome;
  Object.assign(card.querySelector('progress'), { max: total || 1, value: passed });
  fill(part('blockers'), blockers, drawBlocker);
  fill(part('timeline'), timeline, drawMoment);
}

/** Keeps each wait's card, and with it whether the reader has unfolded it. */
function drawWaits(list, waits, unfolded) {
  const gone = new Map([...list.children].map((card) => [card.dataset.id, card]));
  const cards = waits.map((wait) => {
    const id = String(wait.id);
    const card = gone.get(id) ?? $('#wait').content.firstElementChild.cloneNode(true);
    if (!gone.delete(id)) card.open = unfolded;
    card.dataset.id = id;
    update(card, wait);
    return card;
  });
  for (const card of gone.values()) card.remove();
  cards.forEach((card, index) => list.children[index] === card || list.insertBefore(card, list.children[index]));
}

function draw({ clusters, open_count: count, open, recent }) {
  document.title = count > 0 ? `(${count}) untild` : 'untild';
  fill($('#clusters'), clusters, drawCluster);
  fill($('#count'), [count > open.length ? `· the oldest ${open.length} of ${count}` : `· ${count}`]);
  drawWaits($('#open'), open, count <= UNFOLDED);
  drawWaits($('#recent'), recent, false);
  $('main').hidden = false;
}

function notify(text) {
  fill($('#notice'), [text]);
  $('#notice').hidden = !text;
  document.body.classList.toggle('stale', Boolean(text));
}

function askForToken(complaint) {
  sessionStorage.removeItem(TOKEN);
  notify(complaint);
  $('main').hidden = true;
  $('#login').hidden = false;
  $('#token').focus();
}

async function poll() {
  const token = sessionStorage.getItem(TOKEN);
  try {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const response = await fetch('v1/waits', { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status === 401) return askForToken(token ? 'That token was not accepted.' : '');
    const body = await response.json();
    if (response.ok) draw(body);
    notify(response.ok ? '' : body.msg);
  } catch {
    notify('untild does not answer. This is what it last said; still trying.');
  }
  setTimeout(poll, POLL_MS);
}

$('#login').addEventListener('submit', (event) => {
  event.preventDefault();
  sessionStorage.setItem(TOKEN, $('#token').value.trim());
  $('#login').reset();
  $('#login').hidden = true;
  poll();
});
poll();
