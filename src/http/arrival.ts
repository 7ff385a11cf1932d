// A request counts as an open wait while its body is read. Its timeout, a hang-up or a shutdown ends the reading.
import type { Request } from 'express';
import { readClock } from '../params/clock.js';
import { mergeParams } from '../params/literal.js';
import { readParams, schemaOf } from '../params/validate.js';
import { now } from '../util/async.js';
import { UnavailableError } from '../util/errors.js';
import { quote } from '../util/text.js';
import { HUNG_UP, type Waits } from '../wait/waits.js';
import { hasBody, readBody, readQuery } from './request.js';
import { isText, onClose } from './respond.js';
import type { Response } from './service.js';

/** Parsing a body may go this far past the timeout, as a wait's last read may. */
const GRACE_MS = 2000;
const NOT_PARSED = new UnavailableError('the time was up before the body had been parsed; raise timeout', 'NotReadYet');

/** When the query says that time is up. A timeout inside the body is not known until that has been parsed. */
function endByQuery(query: Record<string, unknown>, arrivedAt: number): number | undefined {
  const given = Object.entries(query).filter(([key]) => key === 'timeout' || key === 'deadline');
  if (given.length === 0) return undefined;
  // Any check could validate these two parameters. `api-ready` is used because it requires no others.
  const { limitMs } = readClock(readParams('api-ready', Object.fromEntries(given)), false, arrivedAt);
  return limitMs === 0 ? undefined : arrivedAt + limitMs + GRACE_MS;
}

/** The parameters in the query and the body. It throws an UnavailableError if the wait ends before they are read. */
export async function readParameters(
  waits: Waits,
  request: Request<{ check: string }>,
  response: Response,
  { isSingleRead, arrivedAt }: { isSingleRead: boolean; arrivedAt: number },
): Promise<Record<string, unknown>> {
  const { check } = request.params;
  const query = readQuery(request);
  // Set before the body is read, so that the refusal of a body comes in the format that the query asks for.
  response.locals.asText = isText(query.format);
  // An unknown check is refused before its body is read.
  schemaOf(check);
  if (!hasBody(request)) return query;

  const endsAt = isSingleRead ? undefined : endByQuery(query, arrivedAt);
  const body = await waits.whileArriving((reading) => {
    const timer = endsAt && setTimeout(() => reading.abort(NOT_PARSED), endsAt - now());
    const forget = onClose(response, () => reading.abort(HUNG_UP));
    return readBody(check, request, reading.signal).finally(() => {
      clearTimeout(timer);
      forget();
    });
  });
  const given = mergeParams(query, body, (key) => `${quote(key)} is in both the query and the body; give it once`);
  response.locals.asText = isText(given.format);
  return given;
}
