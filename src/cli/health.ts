import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { parseAddress } from '../http/address.js';
import { messageOf } from '../util/errors.js';
import { inFlag, type ServeOptions } from './options.js';

const TIMEOUT_MS = 5000;

/** Asks /healthz of the untild that these options would start. Returns the exit code. */
export async function health({ listen, tlsCert }: ServeOptions): Promise<number> {
  const address = inFlag('--listen', () => parseAddress(listen));
  const request = (tlsCert ? https : http).get({
    ...('path' in address ? { socketPath: address.path } : address),
    path: '/healthz',
    // Nothing secret is sent, and a certificate seldom names the address that is listened on.
    rejectUnauthorized: false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  try {
    const [{ statusCode }] = (await once(request, 'response')) as [IncomingMessage];
    if (statusCode !== 200) throw new Error(`it answered ${statusCode}`);
    return 0;
  } catch (error) {
    console.error(`untild: not serving on ${listen}: ${messageOf(error)}`);
    return 1;
  }
}
