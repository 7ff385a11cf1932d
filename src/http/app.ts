import express, { type Express, type NextFunction, type Request as HttpRequest, type Response } from 'express';
import type { Logger } from 'pino';
import { errorReply } from '../wait/reply.js';
import type { Request, Waits } from '../wait/waits.js';
import { schemaOf } from '../params/validate.js';
import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import { authorize, type Policy } from './auth.js';
import type { DescriptorGuard } from './descriptors.js';
import { createMetrics, type Gauges } from './metrics.js';
import { sendPage } from './page.js';
import { mergeParams, readBody, readQuery, refuseMethod } from './request.js';
import { endProgress, keepAnsibleWaiting, onClose, send, sendProgress, statusOf } from './respond.js';
import { addView, addViews } from './views.js';

/** What the routes need of the rest of the service. */
export interface Service extends Gauges {
  waits: Waits;
  log: Logger;
  prepare(
    check: string,
    given: Record<string, unknown>,
    caller: { oneLook: boolean; trusted: boolean },
  ): Promise<Request>;
}

interface Locals {
  trusted: boolean;
  asText?: boolean;
}

type Answer = Response<unknown, Locals>;

const wantsText = ({ format }: Record<string, unknown>): boolean => format === 'text' || format === 'progress';

export function createApp(service: Service, policy: Policy, descriptors?: DescriptorGuard): Express {
  const { waits, log } = service;
  const metrics = createMetrics(waits, service);
  const app = express().disable('x-powered-by').disable('etag').set('query parser', false);

  const fail = (error: unknown, request: HttpRequest, response: Answer): void => {
    const known = error instanceof URIError ? new RequestError('the path is not valid percent-encoding') : error;
    const status = known instanceof RequestError ? known.status : 500;
    if (status === 500) log.error({ err: error }, 'request failed');
    else metrics.refused(status);
    const reply = errorReply(/^\/v1\/(?:wait|check)\/([^/]+)/.exec(request.path)?.[1] ?? '', known);
    if (response.headersSent) endProgress(response, reply, response.locals.asText ?? false);
    // A browser can't send a token until it has the page that asks for one.
    else if (status === 401 && request.path === '/' && request.headers.accept?.includes('text/html'))
      sendPage(response, status);
    else send(response, status, reply, response.locals.asText ?? false);
  };

  /** Returns as soon as the wait is open, so that nothing of the parsing is held for as long as it lasts. */
  const wait =
    (oneLook: boolean) =>
    async (request: HttpRequest<{ check: string }>, response: Answer): Promise<void> => {
      if (request.method !== 'GET' && request.method !== 'POST') refuseMethod(request, response, 'GET, POST');
      const { check } = request.params;
      const query = readQuery(request);
      // Set before the body is read, so that the refusal of a body comes in the format that the query asks for.
      response.locals.asText = wantsText(query);
      schemaOf(check);
      const given = mergeParams(query, await readBody(check, request, response));
      response.locals.asText = wantsText(given);
      const prepared = await service.prepare(check, given, { oneLook, trusted: response.locals.trusted });
      const { format } = prepared;
      const asText = wantsText({ format });
      const progress = format === 'progress' || format === 'ndjson';
      if (progress && request.httpVersion !== '1.1')
        throw new RequestError(`format: ${format} needs HTTP/1.1, or a failure would look like success`);
      if (request.socket.destroyed) return;
      descriptors?.admitWait(waits.size);
      const { reply, hangUp } = waits.start(
        prepared,
        progress ? (moment) => sendProgress(response, moment, asText) : undefined,
      );
      onClose(response, hangUp);
      keepAnsibleWaiting(request, response);
      reply
        .then((made) =>
          response.headersSent ? endProgress(response, made, asText) : send(response, statusOf(made), made, asText),
        )
        .catch((error: unknown) => fail(error, request, response));
    };

  addView(app, '/healthz', (_request, response) => response.json({ ok: true }));
  app.use((request, response: Answer, next) => {
    response.locals.trusted = authorize(request, policy);
    next();
  });
  app.all('/v1/wait/:check', wait(false));
  app.all('/v1/check/:check', wait(true));
  addViews(app, service, metrics.registry);
  app.use((request) => {
    throw new RequestError(
      `there is no route ${quote(request.path)}; use /v1/wait/CHECK, and see /v1/checks`,
      404,
      'UnknownRoute',
    );
  });
  // Express knows an error handler by its four parameters.
  // eslint-disable-next-line @typescript-eslint/no-unused-vars
  app.use((error: unknown, request: HttpRequest, response: Answer, _next: NextFunction) =>
    fail(error, request, response),
  );
  return app;
}
