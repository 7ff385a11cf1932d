import { get, type IncomingMessage, type RequestOptions } from 'node:http';
import { readUpTo } from '../util/streams.js';
import { span } from '../util/text.js';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;

/** Asks one of this host's own programs. No caller chooses the address, so --allow-target does not apply. */
export async function getLocal(target: RequestOptions, timeoutMs: number): Promise<{ status: number; text: string }> {
  const options = { ...target, agent: false, signal: AbortSignal.timeout(timeoutMs) };
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => get(options, resolve).on('error', reject));
    return { status: response.statusCode!, text: (await readUpTo(response, MAX_REPLY_BYTES)).bytes.toString() };
  } catch (error) {
    throw options.signal.aborted ? new Error(`no answer in ${span(timeoutMs)}`) : error;
  }
}
