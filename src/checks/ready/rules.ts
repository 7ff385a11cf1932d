import type { KubeObject, Node, Pod } from '../../kube/objects.js';
import { isBuiltInGroup, type Resource } from '../../query/kinds.js';
import { own } from '../../util/text.js';
import { evaluateSettled, OPERATOR_CONDITIONS } from '../cluster-operators.js';
import { evaluateInstall } from '../cluster-version.js';
import { evaluateJob } from '../job.js';
import { evaluatePool } from '../machine-config-pool.js';
import { evaluateNodeReady } from '../objects/node.js';
import { runsOnce } from '../objects/pod.js';
import { withBadConditions } from '../objects/status.js';
import { evaluatePod } from '../pods.js';
import { PASS, pending } from '../result.js';
import { evaluateRollout } from '../rollout.js';
import { NO_STATUS, READY_CONDITION, STATUS, statusWith } from '../stale/basis.js';
import { claim } from './claim.js';
import { clusterRole } from './cluster-role.js';
import { custom } from './custom.js';
import { imageStream } from './image-stream.js';
import { machineConfig } from './machine-config.js';
import { namespace } from './namespace.js';
import { gateway, gatewayPolicy, gatewayRoute, openShiftRoute } from './routes.js';
import type { KindRule, Rule } from './rule.js';
import { hasAddress, service } from './service.js';
import { subscription } from './subscription.js';
import { webhooks, definition } from './webhooks.js';

const by = (rule: Rule<never>, basis = STATUS): KindRule => ({ evaluate: rule as Rule, basisOf: () => basis });

const exists = by(() => PASS, NO_STATUS);

/** Ready as soon as its status is about its present spec. */
const caughtUp = by(() => PASS);

const workload = by((object, related) => evaluateRollout(object, related));

const node: Rule<Node> = (object, related) => {
  const result = evaluateNodeReady(object, related);
  return result === PASS ? PASS : withBadConditions(result, object);
};

/** A pod that is not restarted when it ends has work to finish, and any other has to be ready. */
const pod: Rule<Pod> = (object, related, { isNamed }) => {
  const result = evaluatePod(object, related, { state: runsOnce(object) ? 'succeeded' : 'ready' }, isNamed);
  // Such a pod may also be meant to run for good.
  return result?.reason === 'Running'
    ? { ...result, suggestion: { [`pod/${object.metadata.name}`]: 'condition=Ready' } }
    : result;
};

const secret: Rule<KubeObject & { type?: string; dataKeys?: string[] }> = ({ type, dataKeys }) =>
  type === 'kubernetes.io/service-account-token' && !dataKeys?.includes('token')
    ? pending('NoToken', "no controller has put its ServiceAccount's token in it")
    : PASS;

/** The rule for each kind, by API group. */
const RULES: Record<string, Record<string, KindRule>> = {
  '': {
    Namespace: by(namespace),
    Node: by(node, READY_CONDITION),
    PersistentVolumeClaim: by(claim),
    Pod: by(pod, READY_CONDITION),
    ReplicationController: workload,
    ResourceQuota: caughtUp,
    Secret: by(secret),
    Service: by(service),
  },
  apps: { DaemonSet: workload, Deployment: workload, ReplicaSet: workload, StatefulSet: workload },
  autoscaling: { HorizontalPodAutoscaler: caughtUp },
  batch: { Job: by(evaluateJob) },
  extensions: { DaemonSet: workload, Deployment: workload, Ingress: by(hasAddress), ReplicaSet: workload },
  'admissionregistration.k8s.io': {
    MutatingWebhookConfiguration: by(webhooks),
    ValidatingWebhookConfiguration: by(webhooks),
  },
  'apiextensions.k8s.io': { CustomResourceDefinition: by(definition, statusWith('Established')) },
  'networking.k8s.io': { Ingress: by(hasAddress) },
  'rbac.authorization.k8s.io': { ClusterRole: by(clusterRole) },
  'gateway.networking.k8s.io': {
    Gateway: by(gateway),
    ListenerSet: by(gateway),
    GRPCRoute: by(gatewayRoute),
    HTTPRoute: by(gatewayRoute),
    TCPRoute: by(gatewayRoute),
    TLSRoute: by(gatewayRoute),
    UDPRoute: by(gatewayRoute),
    BackendTLSPolicy: by(gatewayPolicy),
  },
  'apps.openshift.io': { DeploymentConfig: workload },
  'config.openshift.io': {
    ClusterOperator: by((object, related) => evaluateSettled(object, related), OPERATOR_CONDITIONS),
    ClusterVersion: by((object) => evaluateInstall(object)),
  },
  'image.openshift.io': { ImageStream: by(imageStream) },
  'machineconfiguration.openshift.io': {
    MachineConfig: by(machineConfig),
    MachineConfigPool: by((object, related) => evaluatePool(object, related)),
  },
  'project.openshift.io': { Project: by(namespace) },
  'route.openshift.io': { Route: by(openShiftRoute) },
  'operators.coreos.com': { Subscription: by(subscription) },
};

/** The groups that OpenShift's own API servers add to Kubernetes'. */
const OPENSHIFT_GROUP = /^(authorization|build|image|oauth|quota|security|template|user)\.openshift\.io$/;

export function ruleFor({ group, kind }: Resource): KindRule {
  const isBuiltIn = isBuiltInGroup(group) || OPENSHIFT_GROUP.test(group);
  return own(own(RULES, group), kind) ?? (isBuiltIn ? exists : custom);
}
