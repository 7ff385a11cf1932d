import type { Response as ExpressResponse } from 'express';
import type { Logger } from 'pino';
import type { ServiceStatus } from '../board/views.js';
import type { WaitList } from '../board/wait-list.js';
import type { Planner } from '../wait/plan.js';
import type { Waits } from '../wait/waits.js';

/** What the routes need of the rest of the service. */
export interface Service {
  waits: Waits;
  list: WaitList;
  log: Logger;
  /** Requests to API servers so far, by verb. */
  apiRequests: Map<string, number>;
  connections(): ServiceStatus['clusters'];
  /** Validates what a caller sent, or throws a RequestError. */
  prepare: Planner['prepare'];
}

/** What the routes note about a caller while they serve it. */
interface Caller {
  /** It may read the contents of objects. */
  trusted: boolean;
  /** It asked for lines of text, so an error comes as text too. */
  asText?: boolean;
}

export type Response = ExpressResponse<unknown, Caller>;
