// The routes that only show something: the waits, the page, the metrics, and the API's own description.
import type { Express, Request } from 'express';
import type { Registry } from 'prom-client';
import { RequestError } from '../util/errors.js';
import { oneLine, quote } from '../util/text.js';
import { listChecks, openApi } from './openapi.js';
import { sendPage } from './page.js';
import { readQuery, refuseMethod } from './request.js';
import { COMMON_HEADERS } from './respond.js';
import type { Response, Service } from './service.js';

const MAX_FILTER_LENGTH = 200;

type Show = (request: Request, response: Response) => unknown;

export function addView(app: Express, path: string, show: Show): void {
  app.all(path, async (request, response: Response) => {
    if (request.method !== 'GET' && request.method !== 'HEAD') refuseMethod(request, response, 'GET');
    await show(request, response.set(COMMON_HEADERS));
  });
}

function readFilter(request: Request): string {
  const { filter = '' } = readQuery(request);
  if (typeof filter === 'string' && filter.length <= MAX_FILTER_LENGTH) return filter;
  throw new RequestError(`filter: must be one text of at most ${MAX_FILTER_LENGTH} characters`);
}

export function addViews(app: Express, service: Service, metrics: Registry): void {
  const { list } = service.waits;
  const started = new Date().toISOString();

  addView(app, '/v1/waits', (_request, response) => {
    response.json({ started, clusters: service.connections(), ...list.latest(response.locals.trusted) });
  });
  addView(app, '/v1/waits/:id', (request, response) => {
    const id = String(request.params.id);
    if (!/^\d+$/.test(id)) throw new RequestError(`${quote(id)} is not the number of a wait`, 404, 'UnknownWait');
    const listing = list.find(Number(id), response.locals.trusted);
    if (!listing) {
      const message = `wait ${oneLine(id, 20)} is not kept; untild has run since ${started}, and keeps the latest waits only`;
      throw new RequestError(message, 404, 'UnknownWait');
    }
    response.json(listing);
  });
  addView(app, '/v1/overview', (request, response) => {
    const overview = list.overview(readFilter(request), response.locals.trusted);
    response.json({ started, clusters: service.connections(), ...overview });
  });
  addView(app, '/', (_request, response) => sendPage(response, 200));
  addView(app, '/metrics', async (_request, response) => {
    response.type(metrics.contentType).send(await metrics.metrics());
  });
  addView(app, '/v1/checks', (_request, response) => response.json({ checks: listChecks() }));
  addView(app, '/openapi.json', (_request, response) => response.json(openApi()));
}
