import * as prom from 'prom-client';
import type { Waits } from '../wait/waits.js';

/** The event loop's delay is not published, so it is sampled as seldom as makes no difference. */
const EVENT_LOOP_SAMPLE_MS = 60_000;
const BUCKETS = [0.01, 0.1, 1, 5, 15, 60, 300, 900, 3600];

export interface Gauges {
  connections(): { context: string; state: string; watches: number }[];
  /** Requests to API servers so far, by verb. */
  apiRequests: Map<string, number>;
}

/** The standard `process_*` metrics. The library's `nodejs_*` ones are dropped: promtool rejects some of their names. */
function addProcessMetrics(register: prom.Registry): void {
  prom.collectDefaultMetrics({ register, eventLoopMonitoringPrecision: EVENT_LOOP_SAMPLE_MS });
  for (const { name } of register.getMetricsAsArray()) {
    if (!name.startsWith('process_')) register.removeSingleMetric(name);
  }
}

/** Every label has a small, fixed set of values: none comes from a caller or the cluster. */
export function createMetrics(
  waits: Waits,
  gauges: Gauges,
): { registry: prom.Registry; refused(status: number): void } {
  const registry = new prom.Registry();
  addProcessMetrics(registry);
  const registers = [registry];
  const gauge = (name: string, help: string, read: () => number): unknown =>
    new prom.Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  const sum = (of: (connection: { state: string; watches: number }) => number) => (): number =>
    gauges.connections().reduce((total, connection) => total + of(connection), 0);

  gauge('untild_open_waits', 'Waits that are open.', () => waits.size);
  gauge(
    'untild_watches',
    'Shared watches that are kept on API servers.',
    sum(({ watches }) => watches),
  );
  gauge(
    'untild_blind_contexts',
    'Contexts whose cluster cannot be seen.',
    sum(({ state }) => Number(state === 'blind')),
  );
  const resources = (type: RegExp) => (): number =>
    process.getActiveResourcesInfo().filter((name) => type.test(name)).length;
  gauge('untild_timers', 'Timers that are set.', resources(/^Timeout$/));
  gauge('untild_sockets', 'Sockets in use, to callers and to sources.', resources(/^(TCPSocket|Pipe)Wrap$/));
  new prom.Counter({
    name: 'untild_api_requests_total',
    help: 'Requests to API servers.',
    labelNames: ['verb'],
    registers,
    collect() {
      this.reset();
      for (const [verb, count] of gauges.apiRequests) this.inc({ verb }, count);
    },
  });
  const refusals = new prom.Counter({
    name: 'untild_refusals_total',
    help: 'Requests that were refused.',
    labelNames: ['status'],
    registers,
  });
  const durations = new prom.Histogram({
    name: 'untild_wait_duration_seconds',
    help: 'How long waits took, by check and outcome.',
    labelNames: ['check', 'outcome'],
    buckets: BUCKETS,
    registers,
  });
  waits.onEnd = ({ check, outcome, elapsed }) => durations.observe({ check, outcome }, elapsed);
  return { registry, refused: (status) => refusals.inc({ status }) };
}
