import { eventually } from './eventually.js';

/** Resolves once `count` open waits of this untild show a message that matches. `patience` is as for `eventually`. */
export function showing(untild, pattern, count = 1, patience = {}) {
  const shown = async () => (await untild.get('/v1/waits')).body.open.filter(({ msg }) => pattern.test(msg));
  const what = `${count} waits to show ${pattern}`;
  return eventually(async () => (await shown()).length >= count, { what, ...patience });
}

/** One of untild's metrics, by its name and labels. A missing one is an error, unless `otherwise` is given. */
export async function metric(untild, series, otherwise = undefined) {
  const line = (await untild.get('/metrics')).text.split('\n').find((each) => each.startsWith(`${series} `));
  if (!line && otherwise === undefined) throw new Error(`untild has no metric ${series}`);
  return line ? Number(line.split(' ').at(-1)) : otherwise;
}

/** untild's requests to the API server so far, with one verb. */
export const requestsOf = (untild, verb) => metric(untild, `untild_api_requests_total{verb="${verb}"}`, 0);
