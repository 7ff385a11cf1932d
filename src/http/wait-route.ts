import type { Request } from 'express';
import { now } from '../util/async.js';
import { RequestError } from '../util/errors.js';
import { backgroundTurn } from '../util/slices.js';
import { HUNG_UP } from '../wait/waits.js';
import { readParameters } from './arrival.js';
import type { DescriptorGuard } from './descriptors.js';
import { refuseMethod } from './request.js';
import { isText, keepAnsibleWaiting, onClose, sendProgress, sendReply, statusOf } from './respond.js';
import type { Response, Service } from './service.js';

interface RouteOptions {
  isSingleRead: boolean;
  descriptors?: DescriptorGuard;
  sendError: (error: unknown, request: Request, response: Response) => void;
}

/** What Node and express kept while they parsed and routed the request would be a tenth of an open wait's memory. */
const NO_LONGER_NEEDED = { next: undefined, params: undefined, _parsedUrl: undefined, rawHeaders: [] };

/** The handler of /v1/wait/CHECK, or with `isSingleRead` of /v1/check/CHECK. */
export function waitRoute(
  service: Service,
  { isSingleRead, descriptors, sendError }: RouteOptions,
): (request: Request<{ check: string }>, response: Response) => Promise<void> {
  return async (request, response) => {
    if (request.method !== 'GET' && request.method !== 'POST') refuseMethod(request, response, 'GET, POST');
    const caller = { isSingleRead, trusted: response.locals.trusted, arrivedAt: now() };
    await backgroundTurn();
    // The caller may hang up while it waits for its turn, or while its request is read.
    if (request.socket.destroyed) return;
    const given = await readParameters(service.waits, request, response, caller);
    await backgroundTurn();
    const prepared = await service.prepare(request.params.check, given, caller);
    const { format } = prepared;
    const asText = isText(format);
    const streams = format === 'progress' || format === 'ndjson';
    if (streams && request.httpVersion !== '1.1') {
      throw new RequestError(`format: ${format} needs HTTP/1.1, or a failure would look like success`);
    }
    if (request.socket.destroyed) return;

    descriptors?.admitWait(service.waits.size);
    // The reply is not awaited, so that what was parsed is not held in memory for as long as the wait lasts.
    const wait = service.waits.start(prepared, {
      onLine: streams ? (line) => sendProgress(response, line, asText) : undefined,
      onReply: (reply) => sendReply(response, statusOf(reply), reply, asText),
      onError: (error) => sendError(error, request, response),
    });
    onClose(response, () => wait.abandon(HUNG_UP));
    keepAnsibleWaiting(request, response);
    Object.assign(request, NO_LONGER_NEEDED);
    // express makes `locals` a dictionary, which takes five times the memory of a plain object.
    response.locals = { trusted: caller.trusted, asText };
  };
}
