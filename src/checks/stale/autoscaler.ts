import type { V1HorizontalPodAutoscalerSpec } from '@kubernetes/client-node';
import type { KubeObject, Workload } from '../../kube/objects.js';
import { workloadKindOf } from '../../query/kinds.js';
import { conditionsOf } from '../objects/status.js';
import { countsOf } from '../objects/workload.js';
import { ifPermitted, type Related } from '../reader.js';
import { pending, type ObjectResult } from '../result.js';

type Autoscaler = KubeObject<V1HorizontalPodAutoscalerSpec, { currentReplicas?: number }>;

/** Where autoscaling/v1 keeps the conditions. */
const CONDITIONS_ANNOTATION = 'autoscaling.alpha.kubernetes.io/conditions';

const NOT_SEEN = pending('StaleStatus', 'no controller has written its status');

function isSeen(autoscaler: Autoscaler): boolean {
  const { metadata, status } = autoscaler;
  return Boolean(
    conditionsOf(autoscaler)[0] ?? metadata.annotations?.[CONDITIONS_ANNOTATION] ?? status?.currentReplicas,
  );
}

/** A blocker until an autoscaler's target has a number of pods that is within its bounds. */
export function unscaledTarget(autoscaler: Autoscaler, related: Related): ObjectResult | undefined {
  const { scaleTargetRef: ref, minReplicas: min = 1, maxReplicas: max } = autoscaler.spec!;
  const name = `${ref.kind} ${ref.name}`;
  const kind = workloadKindOf(ref);
  const { namespace } = autoscaler.metadata;
  const found = kind && ifPermitted<Workload>(related, { kind, namespace, names: [ref.name] });
  if (found?.length === 0) return pending('NoTarget', `its ${name} does not exist`);
  if (!found && !isSeen(autoscaler)) return NOT_SEEN;

  // The status repeats the target's count, but only at the controller's next turn, which may be 15 s later.
  const repeated = autoscaler.status?.currentReplicas ?? 0;
  const { wanted, present } = found ? countsOf(found[0]!) : { wanted: repeated, present: repeated };
  // The controller leaves a target at zero alone.
  if (wanted === 0) return undefined;
  const fewest = Math.min(wanted, present);
  if (fewest < min) return pending('NotScaled', `its ${name} has ${fewest} pods, and minReplicas is ${min}`);
  if (wanted > max) return pending('NotScaled', `its ${name} wants ${wanted} pods, and maxReplicas is ${max}`);
  return isSeen(autoscaler) ? undefined : NOT_SEEN;
}
