import { buffer } from 'node:stream/consumers';
import type { Logger } from 'pino';
import { parseManifestsBody, parseParamsBody } from '../http/body.js';
import { errorReply, toText } from '../wait/reply.js';
import { collect } from '../params/literal.js';
import type { Moment, Reply } from '../params/types.js';
import { now } from '../util/async.js';
import { inKey, RequestError } from '../util/errors.js';
import { decode, oneLine, quote, span } from '../util/text.js';
import { fromKubectl, hasKubectlFlags, isKubectlForm, isParameter, type Call } from './kubectl.js';
import type { KubectlOptions, SourceOptions } from './options.js';
import { createService } from './service.js';

export interface WaitOptions extends SourceOptions, KubectlOptions {
  stdin?: boolean;
}

const EXIT = { satisfied: 0, timeout: 1, pending: 1, error: 2, failed: 3, unknown: 4 };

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
    const twice = Object.keys(parameters).find((key) => Object.hasOwn(given, key));
    if (twice !== undefined) throw new RequestError(`${twice}: kubectl's words already give it; keep one of the two`);
    return { check, given: { ...given, ...parameters } };
  }
  const [check, ...parameters] = words;
  if (check === undefined) throw new RequestError('say what to wait for: a check, KIND/NAME, or -f with manifests');
  if (hasKubectlFlags(options)) {
    throw new RequestError(
      `the check ${check} takes none of kubectl's flags. Parameters are key=value, as in namespace=shop timeout=10m`,
    );
  }
  return { check, given: collect(parameters.map(pair)) };
}

/** Adds the parameters on stdin, which is read like the body of a request. */
async function withStdin(check: string, given: Record<string, unknown>): Promise<Record<string, unknown>> {
  const text = decode(await buffer(process.stdin));
  const parse = check === 'ready' ? parseManifestsBody : parseParamsBody;
  const read = inKey('stdin', () => parse(text, ''));
  const twice = Object.keys(read).find((key) => Object.hasOwn(given, key));
  if (twice !== undefined) throw new RequestError(`${quote(twice)} is both an argument and on stdin; give it once`);
  return { ...given, ...read };
}

/** With `format=ndjson`, each change is a line of JSON on stdout, before the reply's. */
const JSON_PROGRESS = {
  change: (moment: Moment): void => void process.stdout.write(`${JSON.stringify(moment)}\n`),
  stop: ignore,
};

/** Progress on stderr: one line that is redrawn on a terminal, and a line for each change elsewhere. */
function showProgress(limitMs: number): { change: (moment: Moment) => void; stop: () => void } {
  const { stderr } = process;
  if (!stderr.isTTY)
    return { change: ({ at, msg }) => stderr.write(`${at.toFixed(1).padStart(6)}s ${msg}\n`), stop: () => {} };
  const started = now();
  let latest = 'reading the current state';
  const draw = (): void => {
    const line = `[${span(Math.floor((now() - started) / 1000) * 1000)} of ${span(limitMs)}] ${latest}`;
    stderr.write(`\r\x1b[K${oneLine(line, (stderr.columns || 80) - 1)}`);
  };
  const timer = setInterval(draw, 250);
  return {
    change({ msg }) {
      latest = msg;
      draw();
    },
    stop() {
      clearInterval(timer);
      stderr.write('\r\x1b[K');
    },
  };
}

/** One wait with no server. Whoever runs it holds the kubeconfig, so it is trusted. Returns the exit code. */
export async function wait(words: string[], options: WaitOptions): Promise<number> {
  const service = createService(options, 1, NO_LOG);
  let reply: Reply;
  let interrupted = false;
  const ndjson = words.includes('format=ndjson');
  try {
    const { check, given } = await readCommand(words, options);
    const params = options.stdin ? await withStdin(check, given) : given;
    const request = await service.prepare(check, params, { isSingleRead: false, trusted: true });
    for (const signal of ['SIGTERM', 'SIGINT']) {
      process.once(signal, () => {
        service.waits.close();
        setTimeout(() => process.exit(EXIT.unknown), LAST_REPLY_MS);
      });
    }
    process.once('SIGINT', () => (interrupted = true));
    const progress = ndjson ? JSON_PROGRESS : showProgress(request.clock.limitMs);
    reply = await service.waits.start(request, progress.change).reply.finally(progress.stop);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    reply = errorReply(isKubectlForm(words, options) ? 'ready' : (words[0] ?? ''), error);
  }
  const json = ndjson || words.includes('format=json');
  const stream = reply.outcome === 'error' && !json ? process.stderr : process.stdout;
  await new Promise((resolve) => stream.write(json ? `${JSON.stringify(reply)}\n` : toText(reply), resolve));
  // A shell stops its script at Ctrl-C only if the command died of the signal.
  if (interrupted) process.kill(process.pid, 'SIGINT');
  return EXIT[reply.outcome];
}
