// OpenShift's DeploymentConfig. Each rollout is a ReplicationController, which a deployer pod scales up.
import type { KubeObject, Pod, Workload } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { fromLabelSelector } from '../../query/selector.js';
import { orUndefined } from '../../util/errors.js';
import { join } from '../../util/text.js';
import { ifPermitted, type Reader } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { templateText } from './workload.js';

interface Trigger {
  type?: string;
  imageChangeParams?: { from?: { name?: string; namespace?: string } };
}

type Config = KubeObject<Workload['spec'] & { triggers?: Trigger[] | null }, { latestVersion?: number }>;

const PHASE = 'openshift.io/deployment.phase';
const CONFIG_AS_ROLLED_OUT = 'openshift.io/encoded-deployment-config';

/** The name of the latest rollout's ReplicationController. */
export const latestRollout = ({ metadata, status }: Config): string => `${metadata.name}-${status?.latestVersion}`;

/** The pods that carry out the latest rollout: its deployer and its hooks. Other workloads have none. */
export function deployersOf(workload: Workload, reader: Reader): Pod[] {
  if (workload.kind !== 'DeploymentConfig' || !workload.status?.latestVersion) return [];
  const matchLabels = { 'openshift.io/deployer-pod-for.name': latestRollout(workload) };
  const { namespace } = workload.metadata;
  return reader.objects<Pod>({ kind: KINDS.pod, namespace, selector: fromLabelSelector({ matchLabels }) });
}

/** Leaving `triggers` out means ConfigChange. An empty list may come as null. */
const triggersOf = ({ spec: { triggers = [{ type: 'ConfigChange' }] } = {} }: Config): Trigger[] => triggers ?? [];

const imagesOf = ({ spec }: Config): string[] =>
  spec?.template?.spec?.containers?.map(({ image = '' }) => image.trim()) ?? [];

/** The latest rollout's ReplicationController, in a list that is empty if it is gone. Undefined if RBAC hides it. */
function replicatorsOf(config: Config, reader: Reader): Config[] | undefined {
  const { namespace } = config.metadata;
  return ifPermitted(reader, { kind: KINDS.replicationController, namespace, names: [latestRollout(config)] });
}

/** What would start the rollout that is missing. */
function whatItAwaits(config: Config): string | undefined {
  const triggers = triggersOf(config);
  if (config.spec?.paused) return 'the rollout is paused';
  const sources = triggers.flatMap(({ imageChangeParams }) => imageChangeParams?.from ?? []);
  const tags = sources.map(({ namespace, name }) => join('/', namespace, name));
  if (tags.length > 0) return `it waits for ImageStreamTag ${tags.join(', ')}`;
  return triggers.length === 0 ? 'it has no trigger, so it waits for "oc rollout latest"' : undefined;
}

/** The DeploymentConfig as it was when this rollout began. */
function configOf(replicator?: KubeObject): Config | undefined {
  return orUndefined(() => JSON.parse(replicator?.metadata.annotations?.[CONFIG_AS_ROLLED_OUT] ?? '') as Config);
}

/** The status describes the latest rollout, and says nothing of a newer template that no trigger has acted on. */
function evaluateTemplate(config: Config, reader: Reader): ObjectResult {
  const { paused } = config.spec ?? {};
  const startsByItself =
    !paused && triggersOf(config).some(({ type }) => type === 'ConfigChange') && !imagesOf(config).includes('');
  if (startsByItself) return PASS;
  const replicators = replicatorsOf(config, reader);
  if (!replicators) {
    const note = `${config.metadata.name} may have a newer template, which only the right to read replicationcontrollers would show`;
    return { ...PASS, note };
  }
  if (templateText(configOf(replicators[0])) === templateText(config)) return PASS;
  return pending('NotStarted', join('; ', 'its template has not been rolled out', whatItAwaits(config)));
}

/** `oc rollout retry` changes only the ReplicationController, and the status follows later. */
function evaluateFailure(config: Config, failure: ObjectResult, reader: Reader): ObjectResult {
  const replicator = replicatorsOf(config, reader)?.[0];
  if (!replicator) return failure;
  if (replicator.metadata.annotations?.[PHASE] !== 'Failed') {
    return pending('Updating', `rollout ${latestRollout(config)} is being tried again`);
  }
  return { ...failure, message: `${failure.message}, with image ${imagesOf(replicator).join(', ')}` };
}

/** Corrects what a DeploymentConfig's status alone has given. */
export function evaluateConfig(config: Config, counted: ObjectResult, reader: Reader): ObjectResult {
  if (!config.status?.latestVersion) {
    return pending('NotStarted', join('; ', 'it has never been rolled out', whatItAwaits(config)));
  }
  if (counted.state === 'failed') return evaluateFailure(config, counted, reader);
  return counted === PASS ? evaluateTemplate(config, reader) : counted;
}
