import pTimeout from 'p-timeout';
import type { Logger } from 'pino';
import { jsonLine } from '../http/respond.js';
import { collect, mergeParams } from '../params/literal.js';
import type { Reply } from '../params/types.js';
import { RequestError, UnavailableError } from '../util/errors.js';
import { quote } from '../util/text.js';
import type { Label } from '../wait/label.js';
import { errorReply, toText } from '../wait/reply.js';
import { isExplained } from './explain.js';
import { fromKubectl, hasKubectlFlags, isKubectlForm, isParameter, timeoutOf, toNames, type Call } from './kubectl.js';
import type { KubectlOptions, SourceOptions } from './options.js';
import { showProgress } from './progress.js';
import { writeReport } from './report.js';
import { createService } from './service.js';
import { readStdin } from './stdin.js';
import { readTeamRules } from './team-rules.js';

interface WaitOptions extends SourceOptions, KubectlOptions {
  stdin?: boolean;
  report?: string;
  quiet?: boolean;
}

const EXIT = { satisfied: 0, timeout: 1, pending: 1, error: 2, failed: 3, unknown: 4 };

/** The report says this until the wait ends, so that nobody mistakes an earlier run's files for this run's. */
const NOT_ENDED = new RequestError('untild was stopped before the wait ended', 503, 'NotEnded');

const ignore = (): void => {};
/** Stands in for a silent pino, which takes a while to load. */
const NO_LOG = { debug: ignore, info: ignore, warn: ignore, error: ignore } as unknown as Logger;
/** After a signal, the reply has this long to be written. Nobody may be reading it. */
const LAST_REPLY_MS = 2500;

function pair(argument: string): [string, string] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(argument) ?? [];
  if (key === undefined) throw new RequestError(`${quote(argument)} is not key=value`);
  return [key, value!];
}

/** A check with `key=value` parameters, or the words of `kubectl wait`, which may have such parameters beside them. */
async function readCommand(words: string[], options: WaitOptions): Promise<Call> {
  if (isKubectlForm(words, options)) {
    const { check, given } = await fromKubectl(words, options);
    const parameters = collect(words.filter(isParameter).map(pair));
    const twice = (key: string): string => `${key}: kubectl's words already give it; keep one of the two`;
    return { check, given: mergeParams(given, parameters, twice) };
  }
  const [check, ...parameters] = words;
  if (check === undefined) throw new RequestError('say what to wait for: a check, KIND/NAME, or -f with manifests');
  if (hasKubectlFlags(options)) {
    throw new RequestError(
      `the check ${check} takes none of kubectl's flags. Parameters are key=value, as in namespace=shop timeout=10m`,
    );
  }
  const timeout = timeoutOf(options);
  const twice = (): string => 'timeout: --timeout already gives it; keep one of the two';
  return { check, given: mergeParams(timeout ? { timeout } : {}, collect(parameters.map(pair)), twice) };
}

async function readCall(words: string[], options: WaitOptions): Promise<Call> {
  const { check, given } = await readCommand(words, options);
  const twice = (key: string): string => `${quote(key)} is both an argument and on stdin; give it once`;
  return { check, given: options.stdin ? mergeParams(given, await readStdin(check), twice) : given };
}

/** One wait with no server. The caller is trusted, since it can read the kubeconfig anyway. Returns the exit code. */
export async function wait(words: string[], options: WaitOptions): Promise<number> {
  if (options.report !== undefined) writeReport(options.report, errorReply(words[0] ?? '', NOT_ENDED));
  const service = createService({ ...options, callerIsOperator: true }, 1, NO_LOG, await readTeamRules(options.rules));
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.once(signal, () => {
      service.waits.close();
      setTimeout(() => process.exit(EXIT.unknown), LAST_REPLY_MS);
    });
  }
  let interrupted = false;
  process.once('SIGINT', () => (interrupted = true));

  let reply: Reply;
  let label: Label | undefined;
  const ndjson = words.includes('format=ndjson');
  try {
    // The input may be slow to come, as from `helm template`, and a signal must end that too.
    const { check, given } = await service.waits.whileArriving(({ signal }) =>
      pTimeout(readCall(words, options), { milliseconds: Infinity, signal }),
    );
    const request = await service.prepare(check, given, { isSingleRead: false, trusted: true });
    label = request.label;
    const progress = showProgress(request.clock.limitMs, { quiet: options.quiet, ndjson });
    reply = await new Promise<Reply>((onReply, onError) => {
      service.waits.start(request, { onLine: progress.change, onReply, onError });
    }).finally(progress.stop);
  } catch (error) {
    if (!(error instanceof RequestError || error instanceof UnavailableError)) throw error;
    reply = errorReply(isKubectlForm(words, options) ? 'ready' : (words[0] ?? ''), error);
  }
  if (options.report) writeReport(options.report, reply, label);
  const json = ndjson || words.includes('format=json') || options.output === 'json';
  const names = options.output === 'name';
  const stream = (names ? !reply.ok : reply.outcome === 'error' && !json) ? process.stderr : process.stdout;
  const text = names && reply.ok ? toNames(reply) : toText(reply);
  await new Promise((resolve) => stream.write(json ? jsonLine(reply) : text, resolve));
  if (!options.quiet && !json && !reply.ok && reply.outcome !== 'error' && isExplained(reply.reason)) {
    process.stderr.write(`To learn what ${reply.reason} means, run: untild explain ${reply.reason}\n`);
  }
  // A shell stops its script at Ctrl-C only if the command died of the signal.
  if (interrupted) process.kill(process.pid, 'SIGINT');
  return EXIT[reply.outcome];
}
