import { once } from 'node:events';
import { createApp } from '../http/app.js';
import { isLoopback, readToken } from '../http/auth.js';
import { listen, parseAddress } from '../http/server.js';
import { within } from '../util/async.js';
import { messageOf } from '../util/errors.js';
import { readText } from '../util/files.js';
import { tuneHeap } from './heap.js';
import { createLog } from './log.js';
import { inFlag, UsageError, type ServeOptions } from './options.js';
import { createService } from './service.js';

/** How long the 503s may take to reach their callers. */
const SHUTDOWN_MS = 3000;

/** Serves until SIGTERM or SIGINT. */
export async function serve(options: ServeOptions): Promise<void> {
  const { tokenFile, tlsCert, tlsKey, trustLocal = false } = options;
  const address = inFlag('--listen', () => parseAddress(options.listen));
  if (tokenFile) inFlag('--token-file', () => readToken(tokenFile));
  else if ('host' in address && !isLoopback(address.host)) {
    throw new UsageError(`--listen: ${address.host} is not loopback, so it needs --token-file`);
  }
  if (!tlsCert !== !tlsKey) throw new UsageError('--tls-cert and --tls-key must be given together');
  const tls =
    tlsCert && tlsKey
      ? { cert: inFlag('--tls-cert', () => readText(tlsCert)), key: inFlag('--tls-key', () => readText(tlsKey)) }
      : undefined;

  const log = createLog(options.logLevel);
  const service = createService(options, options.maxWaits, log);
  const app = createApp(service, { tokenFile, trustLocal, unix: 'path' in address });
  const { server, url } = await listen(app, address, tls).catch((error: unknown) => {
    throw new UsageError(`cannot serve on ${options.listen}: ${messageOf(error)}`);
  });
  const stopped = Promise.race(['SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  tuneHeap();
  log.info({ url }, 'listening');

  await stopped;
  log.info({ open: service.waits.size }, 'shutting down');
  service.waits.close();
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  await within(SHUTDOWN_MS, once(server.close(), 'close'));
  clearInterval(sweep);
}
