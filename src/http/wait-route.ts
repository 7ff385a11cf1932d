import type { Request } from 'express';
import type { Moment } from '../params/types.js';
import { now } from '../util/async.js';
import { RequestError } from '../util/errors.js';
import { backgroundTurn } from '../util/slices.js';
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

/** express needs these only to find the route. Clearing them saves a tenth of an open wait's memory. */
const ROUTING_STATE = { next: undefined, params: undefined, _parsedUrl: undefined };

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
    const onChange = streams ? (moment: Moment): void => sendProgress(response, moment, asText) : undefined;
    const { reply, hangUp } = service.waits.start(prepared, onChange);
    onClose(response, hangUp);
    keepAnsibleWaiting(request, response);
    Object.assign(request, ROUTING_STATE);
    // The reply is not awaited, so that what was parsed is not held in memory for as long as the wait lasts.
    reply
      .then((made) => sendReply(response, statusOf(made), made, asText))
      .catch((error: unknown) => sendError(error, request, response));
  };
}
