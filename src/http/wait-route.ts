import type { NextFunction, Request } from 'express';
import type { Moment, Reply } from '../params/types.js';
import { schemaOf } from '../params/validate.js';
import { now } from '../util/async.js';
import { RequestError } from '../util/errors.js';
import { backgroundTurn } from '../util/slices.js';
import type { DescriptorGuard } from './descriptors.js';
import { mergeParams, readBody, readQuery, refuseMethod } from './request.js';
import { endProgress, keepAnsibleWaiting, onClose, send, sendProgress, statusOf } from './respond.js';
import type { Response, Service } from './service.js';

type WaitRequest = Request<{ check: string }>;

const isText = (format: unknown): boolean => format === 'text' || format === 'progress';

async function readParameters(request: WaitRequest, response: Response): Promise<Record<string, unknown>> {
  const { check } = request.params;
  const query = readQuery(request);
  // Set before the body is read, so that the refusal of a body comes in the format that the query asks for.
  response.locals.asText = isText(query.format);
  // An unknown check is refused before its body is read.
  schemaOf(check);
  const given = mergeParams(query, await readBody(check, request, response));
  response.locals.asText = isText(given.format);
  return given;
}

function sendReply(response: Response, reply: Reply, asText: boolean): void {
  if (response.headersSent) endProgress(response, reply, asText);
  else send(response, statusOf(reply), reply, asText);
}

/** The handler of /v1/wait/CHECK, or with `isSingleRead` of /v1/check/CHECK. */
export function waitRoute(
  service: Service,
  { isSingleRead, descriptors }: { isSingleRead: boolean; descriptors?: DescriptorGuard },
): (request: WaitRequest, response: Response, next: NextFunction) => Promise<void> {
  return async (request, response, next) => {
    if (request.method !== 'GET' && request.method !== 'POST') refuseMethod(request, response, 'GET, POST');
    const caller = { isSingleRead, trusted: response.locals.trusted, arrivedAt: now() };
    await backgroundTurn();
    // The caller may hang up while it waits for its turn, or while its request is read.
    if (request.socket.destroyed) return;
    const given = await readParameters(request, response);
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
    // The reply is not awaited, so that what was parsed is not held in memory for as long as the wait lasts.
    reply.then((made) => sendReply(response, made, asText)).catch(next);
  };
}
