// A container without a readiness probe is ready whenever it runs, also between two crashes.
import type { ContainerStatus, Lease, Pod, Workload } from '../../kube/objects.js';
import { join, span } from '../../util/text.js';
import { ifPermitted, mapReading, unlessForbidden, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { leaseQuery } from './node.js';
import { podsOf } from './pod-owner.js';
import { errorStateOf, whyNotReady, crashLoop, crashOf } from './pod-status.js';
import { containersOf, hasEnded, isReady, lastExit, restartsOf } from './pod.js';

/** Covers runs that vary a little, and the second or two that a kubelet takes to report an exit. */
const MARGIN_MS = 10_000;
export const MAX_PROOF_MS = 60_000;
/** Without a Lease to show a node's time, its clock is taken to be at most this far behind ours. */
const MAX_SKEW_MS = 5 * 60_000;
/** The reasons of a container that was lost with its node, as in a reboot. That is no crash. */
export const LOST = ['Unknown', 'ContainerStatusUnknown'];

/**
 * How long a run must last to count, given the restarts before it and the length of the last run, or NaN if that is
 * not known. A single restart after a long run, as for a new configuration, is no sign of a loop.
 */
export function provingMs(restarts: number, lastRunMs: number): number {
  if (restarts === 0 || (restarts === 1 && lastRunMs >= MAX_PROOF_MS)) return 0;
  return lastRunMs >= 0 ? Math.min(MAX_PROOF_MS, lastRunMs + MARGIN_MS) : MAX_PROOF_MS;
}

/** As `provingMs`, for a container. The kubelet may have cleaned up its last run. */
export function containerProvingMs(restarts: number, lastRun?: { ms: number; reason?: string }): number {
  if (LOST.includes(lastRun?.reason ?? '')) return 0;
  // A static pod that was taken away and put back has one restart, and no run before it.
  return provingMs(restarts, lastRun?.ms ?? (restarts === 1 ? Infinity : NaN));
}

export const describeRestarts = (restarts: number, neededMs: number): string =>
  `has been restarted ${restarts === 1 ? 'once' : `${restarts} times`}, and counts once this run has lasted ${span(neededMs)}`;

/** A time that the clock of the pod's node has certainly reached, if one is known. */
function timeOnNode(pod: Pod, related: Related): number {
  const { nodeName } = pod.spec ?? {};
  const renewed = nodeName && ifPermitted<Lease>(related, leaseQuery(nodeName))?.[0]?.spec?.renewTime;
  if (renewed) return Date.parse(renewed);
  return related.hasChangedWhileWatched(pod) ? -Infinity : Date.now() - MAX_SKEW_MS;
}

function briefRun(pod: Pod, container: ContainerStatus, related: Related): ObjectResult | undefined {
  const { name, restartCount = 0, state, lastState } = container;
  const exit = lastState?.terminated;
  const lastRun = exit && {
    ms: Date.parse(exit.finishedAt ?? '') - Date.parse(exit.startedAt ?? ''),
    reason: exit.reason,
  };
  const neededMs = containerProvingMs(restartCount, lastRun);
  if (neededMs === 0 || !state?.running) return undefined;
  const { startedAt = '' } = state.running;
  // The start is by the node's clock, so it is never simply compared with ours.
  if (related.hasLasted(`${pod.metadata.uid} ${name} ${restartCount} ${startedAt}`, neededMs)) return undefined;
  if (timeOnNode(pod, related) >= Date.parse(startedAt) + neededMs) return undefined;
  const message = `container ${name} ${describeRestarts(restartCount, neededMs)}`;
  const result = pending('CrashLooping', join('; ', message, lastExit(pod, container)), startedAt || undefined);
  return { ...result, crash: crashOf(pod, container), loop: crashLoop(name, exit?.exitCode) };
}

/** Passes a pod that is ready, and not merely between two crashes. */
export function evaluateReadiness(pod: Pod, related: Related): ObjectResult {
  if (!isReady(pod)) return whyNotReady(pod);
  // All containers are asked, so that their waiting times run side by side.
  const briefRuns = containersOf(pod).flatMap((container) => briefRun(pod, container, related) ?? []);
  return briefRuns[0] ?? PASS;
}

/** Few pods have restarted, so a wait that reads only those holds little, and few changes wake it. */
const RESTARTED = {
  field: (pod: object) => (restartsOf(pod as Pod) > 0 ? 'has restarted' : undefined),
  values: ['has restarted'],
};

function firstCrashLoop(workload: Workload, related: Related): ObjectResult {
  const results = mapReading(podsOf(workload, related, { derived: RESTARTED }), (pod) => {
    // The workload's counts lag behind a pod that has just crashed again.
    const hasCrashed = containersOf(pod).some((container) => errorStateOf(pod, container) === 'crash loop');
    if (pod.metadata.deletionTimestamp || hasEnded(pod) || !(isReady(pod) || hasCrashed)) return PASS;
    const result = evaluateReadiness(pod, related);
    return result === PASS ? PASS : { ...result, message: `pod ${pod.metadata.name}: ${result.message}` };
  });
  return results.find((result) => result !== PASS) ?? PASS;
}

/** Whether the pods that a workload counts as available are free of crash loops. */
export function evaluateCrashLoops(workload: Workload, related: Related): ObjectResult {
  const note = `untild may not read the pods of ${workload.metadata.name}, so a crash loop can pass`;
  return unlessForbidden(related, (reader) => firstCrashLoop(workload, reader)) ?? { ...PASS, note };
}
