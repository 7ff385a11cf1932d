import type { HttpParams } from '../params/types.js';
import { parseFields, readFields } from '../query/jsonpath.js';
import type { HttpAnswer } from '../host/net.js';
import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import type { PollCheck } from './check.js';
import { PASS, pending, unknown, type ObjectResult } from './result.js';
import { resultOf } from './set/tally.js';
import { Clause } from './criteria/clause.js';

function parseUrl(text: string): URL {
  const url = URL.parse(text);
  // The URL is not quoted: it may hold a password or a token.
  if (!url || !/^https?:$/.test(url.protocol))
    throw new RequestError('url: must be a whole URL, as in https://host:8443/healthz');
  if (url.username || url.password)
    throw new RequestError('url: must not hold a user or password; name an entry of --credentials in "credential"');
  return url;
}

function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // Throws on nesting so deep that paths and expressions could not walk it.
    JSON.stringify(value);
    return value;
  } catch {
    return undefined;
  }
}

/** What an error's body says: a page's title, JSON on one line, or else the text as it is. */
function wordsOf(body: string): string {
  if (body.trimStart().startsWith('<')) return /<title>([^<]*)/i.exec(body)?.[1] ?? '';
  return JSON.stringify(parseJson(body)) ?? body;
}

type Observed = HttpAnswer & Pick<ObjectResult, 'log'>;

export function http(params: HttpParams): PollCheck<Observed> {
  const { status: statuses, contains, insecure, credential } = params;
  const url = parseUrl(params.url);
  const until = params.until === undefined ? undefined : new Clause('until', { cel: params.until });
  const fields = parseFields(params.fields);
  const needsJson = until !== undefined || fields.length > 0;
  const evaluate = (answer: Observed, json: unknown): ObjectResult => {
    if ('error' in answer) return pending(answer.refused ? 'ConnectionRefused' : 'ConnectionFailed', answer.error);
    if (!statuses.includes(answer.status)) {
      const result = pending('UnexpectedStatus', `it answers ${answer.status}, not ${statuses.join(' or ')}`);
      return { ...result, log: answer.log, logLabel: 'its body' };
    }
    const lacksText = contains !== undefined && !answer.body.includes(contains);
    if (!answer.whole && (lacksText || needsJson))
      return unknown('BodyTooLarge', 'its body is longer than the 1 MiB that is read');
    if (lacksText) return pending('TextMissing', `its body lacks ${quote(contains)}`);
    if (needsJson && json === undefined) return pending('NotJson', 'its body is not JSON');
    return until?.require(json) ?? PASS;
  };
  return {
    everyMs: 500,
    async observe(sources, signal) {
      const readBody = needsJson || contains !== undefined;
      const answer = await sources.network.get({ url, statuses, readBody, insecure, credential }, signal);
      if ('error' in answer || statuses.includes(answer.status)) return answer;
      // Without a credential, the body is what anyone on this host could fetch.
      return { ...answer, log: sources.linesOf(wordsOf(answer.body), { isPublic: !credential }) };
    },
    evaluate(answer) {
      const json = needsJson && 'body' in answer ? parseJson(answer.body) : undefined;
      const result = evaluate(answer, json);
      // A query may hold a token, so it stays out of replies and logs.
      const ref = {
        kind: 'URL',
        name: url.origin + url.pathname,
        fields: result === PASS ? readFields(fields, json) : undefined,
      };
      return resultOf('URLs answer', [{ ref, result }]);
    },
  };
}
