import express, { type Express, type NextFunction, type Request } from 'express';
import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import { errorReply } from '../wait/reply.js';
import { authorize, type Policy } from './auth.js';
import type { DescriptorGuard } from './descriptors.js';
import { createMetrics } from './metrics.js';
import { sendPage } from './page.js';
import { endProgress, send } from './respond.js';
import type { Response, Service } from './service.js';
import { addView, addViews } from './views.js';
import { waitRoute } from './wait-route.js';

const checkIn = (path: string): string => /^\/v1\/(?:wait|check)\/([^/]+)/.exec(path)?.[1] ?? '';

const isBrowserAtPage = ({ path, headers }: Request): boolean =>
  path === '/' && /text\/html/.test(headers.accept ?? '');

export function createApp(service: Service, policy: Policy, descriptors?: DescriptorGuard): Express {
  const metrics = createMetrics(service);
  const app = express().disable('x-powered-by').disable('etag').set('query parser', false);

  /** Answers any error in the shape of a reply. One that is not a RequestError is a bug of ours. */
  function sendError(thrown: unknown, request: Request, response: Response): void {
    const error = thrown instanceof URIError ? new RequestError('the path is not valid percent-encoding') : thrown;
    const status = error instanceof RequestError ? error.status : 500;
    if (status === 500) service.log.error({ err: error }, 'request failed');
    else metrics.countRefusal(status);

    const reply = errorReply(checkIn(request.path), error);
    const { asText = false } = response.locals;
    if (response.headersSent) endProgress(response, reply, asText);
    // A browser can't send a token until it has the page that asks for one.
    else if (status === 401 && isBrowserAtPage(request)) sendPage(response, status);
    else send(response, status, reply, asText);
  }

  addView(app, '/healthz', (_request, response) => response.json({ ok: true }));
  app.use((request, response: Response, next) => {
    response.locals.trusted = authorize(request, policy);
    next();
  });
  app.all('/v1/wait/:check', waitRoute(service, { isSingleRead: false, descriptors }));
  app.all('/v1/check/:check', waitRoute(service, { isSingleRead: true, descriptors }));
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
