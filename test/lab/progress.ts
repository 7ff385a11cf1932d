/** Runs `work(report)`, and says so on stderr at the start, every 5 s and at the end. `report(text)` adds a detail. */
export async function withProgress(title, work) {
  const started = performance.now();
  const say = (text) => process.stderr.write(`lab: ${title}${text}\n`);
  const elapsed = () => `${Math.round((performance.now() - started) / 1000)} s`;
  let detail = '';
  say(' ...');
  const timer = setInterval(() => say(`: ${elapsed()}${detail}`), 5000);
  try {
    const result = await work((text) => (detail = `, ${text}`));
    say(`: done in ${elapsed()}`);
    return result;
  } finally {
    clearInterval(timer);
  }
}
