import type { KubeObject, Pod } from '../../kube/objects.js';
import { isBuiltInGroup, type Resource } from '../../query/kinds.js';
import { own } from '../../util/text.js';
import { operatorSettled } from '../cluster-operators.js';
import { evaluateInstall } from '../cluster-version.js';
import { evaluateJob } from '../job.js';
import { poolUpdated } from '../machine-config-pool.js';
import { needCondition, unlessStale, withTroubles } from '../objects/status.js';
import { evaluatePod } from '../pods.js';
import { PASS, pending } from '../result.js';
import { evaluateRollout } from '../rollout.js';
import { claim } from './claim.js';
import { custom } from './custom.js';
import { imageStream } from './image-stream.js';
import { catalogSource, clusterServiceVersion, operatorGroup, subscription } from './olm.js';
import { gateway, gatewayPolicy, gatewayRoute, openShiftRoute } from './routes.js';
import type { Rule } from './rule.js';
import { hasAddress, service } from './service.js';
import { webhooks, definition } from './webhooks.js';

const exists: Rule = () => PASS;

const condition = (type: string): Rule =>
  unlessStale([type], (object) => {
    const result = needCondition(object, type);
    return result === PASS ? PASS : withTroubles(result, object);
  });

const workload = unlessStale([], evaluateRollout);

/** A pod that is not restarted when it ends has work to finish, and any other has to be ready. */
const pod: Rule<Pod> = (object, related, { isNamed }) => {
  const state = (object.spec?.restartPolicy ?? 'Always') === 'Always' ? 'ready' : 'succeeded';
  const result = unlessStale(['Ready'], () => evaluatePod(object, related, { state }, isNamed))(object, related);
  // Such a pod may also be meant to run for good.
  return result?.reason === 'Running'
    ? { ...result, suggestion: { [`pod/${object.metadata.name}`]: 'condition=Ready' } }
    : result;
};

const namespace: Rule<KubeObject<unknown, { phase?: string }>> = ({ status }) =>
  status?.phase === 'Active' ? PASS : pending('NotActive', `its phase is ${status?.phase ?? 'not set'}`);

/** The rule for each kind, by API group. */
const RULES: Record<string, Record<string, Rule<never>>> = {
  '': {
    Namespace: namespace,
    Node: condition('Ready'),
    PersistentVolumeClaim: claim,
    Pod: pod,
    ReplicationController: workload,
    Service: service,
  },
  apps: { DaemonSet: workload, Deployment: workload, ReplicaSet: workload, StatefulSet: workload },
  batch: { Job: evaluateJob },
  extensions: { DaemonSet: workload, Deployment: workload, Ingress: hasAddress, ReplicaSet: workload },
  'admissionregistration.k8s.io': { MutatingWebhookConfiguration: webhooks, ValidatingWebhookConfiguration: webhooks },
  'apiextensions.k8s.io': { CustomResourceDefinition: definition },
  'apiregistration.k8s.io': { APIService: condition('Available') },
  'networking.k8s.io': { Ingress: hasAddress },
  'gateway.networking.k8s.io': {
    GatewayClass: condition('Accepted'),
    Gateway: gateway,
    ListenerSet: gateway,
    GRPCRoute: gatewayRoute,
    HTTPRoute: gatewayRoute,
    TCPRoute: gatewayRoute,
    TLSRoute: gatewayRoute,
    UDPRoute: gatewayRoute,
    BackendTLSPolicy: gatewayPolicy,
  },
  'apps.openshift.io': { DeploymentConfig: workload },
  'config.openshift.io': { ClusterOperator: operatorSettled(), ClusterVersion: unlessStale([], evaluateInstall) },
  'image.openshift.io': { ImageStream: imageStream },
  'machineconfiguration.openshift.io': { MachineConfigPool: poolUpdated() },
  'project.openshift.io': { Project: namespace },
  'route.openshift.io': { Route: openShiftRoute },
  'operators.coreos.com': {
    CatalogSource: catalogSource,
    ClusterServiceVersion: clusterServiceVersion,
    OperatorGroup: operatorGroup,
    Subscription: subscription,
  },
};

/** The groups that OpenShift's own API servers add to Kubernetes'. */
const OPENSHIFT_GROUP = /^(authorization|build|image|oauth|quota|security|template|user)\.openshift\.io$/;

export function ruleFor({ group, kind }: Resource): Rule<never> {
  const isBuiltIn = isBuiltInGroup(group) || OPENSHIFT_GROUP.test(group);
  return own(own(RULES, group), kind) ?? (isBuiltIn ? exists : custom);
}
