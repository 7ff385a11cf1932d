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
/** Room for the keys of 40 lists. */
const MAX_MORE_LENGTH = 520;

type Show = (request: Request, response: Response) => unknown;

export function addView(app: Express, path: string, show: Show): void {
  app.all(path, async (request, response: Response) => {
    if (request.method !== 'GET' && request.method !== 'HEAD') refuseMethod(request, response, 'GET');
    await show(request, response.set(COMMON_HEADERS));
  });
}

function readText(request: Request, key: string, maxLength: number): string {
  const { [key]: text = '' } = readQuery(request);
  if (typeof text === 'string' && text.length <= maxLength) return text;
  throw new RequestError(`${key}: must be one text of at most ${maxLength} characters`);
}

export function addViews(app: Express, service: Service, metrics: Registry): void {
  const { list } = service;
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
    const more = readText(request, 'more', MAX_MORE_LENGTH).split(',');
    const overview = list.overview(readText(request, 'filter', MAX_FILTER_LENGTH), response.locals.trusted, more);
    response.json({ started, clusters: service.connections(), ...overview });
  });
  addView(app, '/', (_request, response) => sendPage(response, 200));
  addView(app, '/metrics', async (_request, response) => {
    response.type(metrics.contentType).send(await metrics.metrics());
  });
  addView(app, '/v1/checks', (_request, response) => response.json({ checks: listChecks() }));
  addView(app, '/openapi.json', (_request, response) => response.json(openApi()));
}
