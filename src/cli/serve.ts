import { once } from 'node:events';
import type { Server } from 'node:http';
import { parseAddress, type ListenAddress } from '../http/address.js';
import { createApp } from '../http/app.js';
import { isLoopback, readToken } from '../http/auth.js';
import { DescriptorGuard, descriptorLimit } from '../http/descriptors.js';
import { listen } from '../http/server.js';
import { within } from '../util/async.js';
import { messageOf } from '../util/errors.js';
import { readText } from '../util/files.js';
import { tuneHeap } from './heap.js';
import { createLog } from './log.js';
import { inFlag, UsageError, type ServeOptions } from './options.js';
import { createService } from './service.js';
import { readTeamRules } from './team-rules.js';

// A signal ends the process within 3 s: this long for the 503s to reach their callers, and then this long for the log.
const LAST_REPLIES_MS = 2000;
const LAST_LOG_LINES_MS = 500;
const CLOSE_IDLE_EVERY_MS = 20;

function checkTokenFile(tokenFile: string | undefined, address: ListenAddress): void {
  if (tokenFile) inFlag('--token-file', () => readToken(tokenFile));
  else if ('host' in address && !isLoopback(address.host)) {
    throw new UsageError(`--listen: ${address.host} is not loopback, so it needs --token-file`);
  }
}

function readTls({ tlsCert, tlsKey }: ServeOptions): { cert: string; key: string } | undefined {
  if (!tlsCert && !tlsKey) return undefined;
  if (!tlsCert || !tlsKey) throw new UsageError('--tls-cert and --tls-key must be given together');
  const read = (flag: string, path: string): string => inFlag(flag, () => readText(path, flag));
  return { cert: read('--tls-cert', tlsCert), key: read('--tls-key', tlsKey) };
}

/** Stops listening, and closes each connection once its reply has gone out. */
async function closeServer(server: Server): Promise<void> {
  const timer = setInterval(() => server.closeIdleConnections(), CLOSE_IDLE_EVERY_MS);
  await within(LAST_REPLIES_MS, once(server.close(), 'close'));
  clearInterval(timer);
}

/** Serves until SIGTERM or SIGINT. */
export async function serve(options: ServeOptions): Promise<void> {
  const { tokenFile, trustLocal = false } = options;
  const address = inFlag('--listen', () => parseAddress(options.listen));
  checkTokenFile(tokenFile, address);
  const tls = readTls(options);

  const { log, closeLog } = createLog(options.logLevel);
  const service = createService(options, options.maxWaits, log, await readTeamRules(options.rules));
  const descriptors = new DescriptorGuard(descriptorLimit(), log);
  const app = createApp(service, { tokenFile, trustLocal, unix: 'path' in address }, descriptors);
  const { server, url } = await listen(app, address, descriptors, tls).catch((error: unknown) => {
    throw new UsageError(`cannot serve on ${options.listen}: ${messageOf(error)}`);
  });
  const stopped = Promise.race(['SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  tuneHeap();
  log.info({ url }, 'listening');
  log.flush();

  await stopped;
  log.info({ open: service.waits.size }, 'shutting down');
  const closed = closeServer(server);
  service.waits.close();
  await closed;
  await closeLog(LAST_LOG_LINES_MS);
}
