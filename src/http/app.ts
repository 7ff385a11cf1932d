import express, { type Express, type NextFunction, type Request } from 'express';
import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import { errorReply } from '../wait/reply.js';
import { authorize, type Policy } from './auth.js';
import type { DescriptorGuard } from './descriptors.js';
import { createMetrics } from './metrics.js';
import { sendPage } from './page.js';
import { sendReply, statusOf } from './respond.js';
import type { Response, Service } from './service.js';
import { addView, addViews } from './views.js';
import { waitRoute } from './wait-route.js';

const checkIn = (path: string): string => /^\/v1\/(?:wait|check)\/([^/]+)/.exec(path)?.[1] ?? '';

const isBrowserAtPage = ({ path, headers }: Request): boolean =>
  path === '/' && /text\/html/.test(headers.accept ?? '');

export function createApp(service: Service, policy: Policy, descriptors?: DescriptorGuard): Express {
  const metrics = createMetrics(service);
  const app = express().disable('x-powered-by').disable('etag').set('query parser', false);

  /** Answers any error in the shape of a reply. */
  function sendError(thrown: unknown, request: Request, response: Response): void {
    const error = thrown instanceof URIError ? new RequestError('the path is not valid percent-encoding') : thrown;
    const reply = errorReply(checkIn(request.path), error);
    const status = error instanceof RequestError ? error.status : statusOf(reply);
    if (status === 500) service.log.error({ err: error }, 'request failed');
    else if (error instanceof RequestError) metrics.countRefusal(status);

    // A browser can't send a token until it has the page that asks for one.
    if (status === 401 && isBrowserAtPage(request)) sendPage(response, status);
    else sendReply(response, status, reply, response.locals.asText ?? false);
  }

  addView(app, '/healthz', (_request, response) => response.json({ ok: true }));
  app.use((request, response: Response, next) => {
    response.locals.trusted = authorize(request, policy);
    next();
  });
  app.all('/v1/wait/:check', waitRoute(service, { isSingleRead: false, descriptors, sendError }));
  app.all('/v1/check/:check', waitRoute(service, { isSingleRead: true, descriptors, sendError }));
  addViews(app, service, metrics.registry);
  app.use((request) => {
    const message = `there is no route ${quote(request.path)}; use /v1/wait/CHECK, and see /v1/checks`;
    throw new RequestError(message, 404, 'UnknownRoute');
  });
  // Express knows an error handler by its four parameters.
  // eslint-disable-next-line @typescript-eslint/no-unused-vars
  app.use((error: unknown, request: Request, response: Response, _next: NextFunction) => {
    sendError(error, request, response);
  });
  return app;
}
