import * as prom from 'prom-client';
import type { Service } from './service.js';

/** The library always samples the event loop's delay. untild does not publish that, so it is sampled rarely. */
const EVENT_LOOP_SAMPLE_MS = 60_000;
const DURATION_BUCKETS = [0.01, 0.1, 1, 5, 15, 60, 300, 900, 3600];

interface Metrics {
  registry: prom.Registry;
  countRefusal(status: number): void;
}

/** The standard `process_*` metrics. The library's `nodejs_*` ones are dropped: promtool rejects some of their names. */
function addProcessMetrics(register: prom.Registry): void {
  prom.collectDefaultMetrics({ register, eventLoopMonitoringPrecision: EVENT_LOOP_SAMPLE_MS });
  for (const { name } of register.getMetricsAsArray()) {
    if (!name.startsWith('process_')) register.removeSingleMetric(name);
  }
}

function addGauges(registry: prom.Registry, service: Service): void {
  function addGauge(name: string, help: string, read: () => number): void {
    new prom.Gauge({
      name,
      help,
      registers: [registry],
      collect() {
        this.set(read());
      },
    });
  }
  const countWatches = (): number => service.connections().reduce((total, { watches }) => total + watches, 0);
  const countBlind = (): number => service.connections().filter(({ state }) => state === 'blind').length;
  const countResources = (...types: string[]): number =>
    process.getActiveResourcesInfo().filter((type) => types.includes(type)).length;

  addGauge('untild_open_waits', 'Waits that are open.', () => service.waits.size);
  addGauge('untild_watches', 'Shared watches that are kept on API servers.', countWatches);
  addGauge('untild_blind_contexts', 'Contexts whose cluster cannot be seen.', countBlind);
  addGauge('untild_timers', 'Timers that are set.', () => countResources('Timeout'));
  addGauge('untild_sockets', 'Sockets in use, to callers and to sources.', () =>
    countResources('TCPSocketWrap', 'PipeWrap'),
  );
}

/** Every label has a small, fixed set of values: none comes from a caller or the cluster. */
export function createMetrics(service: Service): Metrics {
  const registry = new prom.Registry();
  const registers = [registry];
  addProcessMetrics(registry);
  addGauges(registry, service);
  new prom.Counter({
    name: 'untild_api_requests_total',
    help: 'Requests to API servers.',
    labelNames: ['verb'],
    registers,
    collect() {
      this.reset();
      for (const [verb, count] of service.apiRequests) this.inc({ verb }, count);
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
    buckets: DURATION_BUCKETS,
    registers,
  });
  service.waits.onEnd = ({ check, outcome, elapsed }) => durations.observe({ check, outcome }, elapsed);
  return { registry, countRefusal: (status) => refusals.inc({ status }) };
}
