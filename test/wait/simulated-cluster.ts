// What users and controllers write to the simulated server. Each public method is a step of a history.
import { CUSTOM_GROUP } from './simulated-api.js';
import { BRIEF_RUN_MS, eventIn, POD_STATES, podIn } from './simulated-pods.js';

const CRD = 'CustomResourceDefinition';
export const WIDGETS = `widgets.${CUSTOM_GROUP}`;
const JOB_CONDITIONS = { complete: 'Complete', failed: 'Failed' };
/** How long a pod of a Job works, and how long it then takes to make and schedule the next. */
const WORK_MS = 1500;
const NEXT_POD_MS = 100;
const REVISION = 'deployment.kubernetes.io/revision';
/** Each workload has one pod at most, which has its name. The two Deployments have one selector. */
const WORKLOADS = {
  web: { kind: 'Deployment', app: 'web' },
  'web-canary': { kind: 'Deployment', app: 'web' },
  agent: { kind: 'DaemonSet', app: 'agent' },
  batch: { kind: 'Job', app: 'batch' },
};

const named = (kind, name, metadata) => ({ kind, metadata: { name, namespace: 'default', ...metadata } });
const ownedBy = ({ kind, metadata: { name, uid } }) => [
  { apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1', kind, name, uid, controller: true },
];
const selecting = (app) => ({ selector: { matchLabels: { app } }, template: { metadata: { labels: { app } } } });

export class SimulatedCluster {
  #server;
  #eventCount = 0;
  #completions = 0;
  #briefRuns = new Map();

  constructor(server) {
    this.#server = server;
  }

  /** Puts a Job in a state, or with `gone` deletes it. A name of one letter has `app=a`; any other is a bystander. */
  job(name, state) {
    if (state === 'gone') return this.#server.remove('Job', name);
    const isAskedAbout = name.length === 1;
    const conditions = JOB_CONDITIONS[state] ? [{ type: JOB_CONDITIONS[state], status: 'True' }] : [];
    const job = { ...named('Job', name, { labels: { app: isAskedAbout ? 'a' : name } }), status: { conditions } };
    this.#server.put(job, isAskedAbout ? state : undefined);
  }

  shortLivedJob(ms) {
    this.job('d', 'running');
    setTimeout(() => this.job('d', 'gone'), ms);
  }

  /** Makes the workloads, with no pods yet, and the Service in front of the Deployments. */
  install() {
    for (const name of Object.keys(WORKLOADS)) this.#putWorkload(name);
    for (const name of ['web', 'web-canary']) {
      this.#putRevision('ReplicaSet', name, 'old', 1);
      this.#putRevision('ReplicaSet', name, 'new', 2);
    }
    // The DaemonSet was rolled back, so its latest revision is the one that it had first.
    this.#putRevision('ControllerRevision', 'agent', 'old', 2);
    this.#putRevision('ControllerRevision', 'agent', 'new', 3);
    this.address(false);
    this.#putEndpoints();
  }

  /** Puts a workload's pod in one of POD_STATES, or with `gone` deletes it. `revision` is `old` or `new`. */
  pod(name, state, node, revision) {
    clearTimeout(this.#briefRuns.get(name));
    const { after, containers, hasCrashed, showsReady } = POD_STATES[state] ?? {};
    if (after) this.pod(name, after, node, revision);
    const isOld = revision === 'old' && name !== 'batch';
    const truth = { state, node: containers && node, isOld };
    const before = this.#truthOfPod(name);
    const forgetsCrashes = before && POD_STATES[before.state].hasCrashed && !hasCrashed;
    const isReplaced = state === 'gone' || forgetsCrashes || before?.node !== truth.node || before?.isOld !== isOld;

    // No status says more than is true, even between two writes.
    if (isReplaced || !showsReady) this.#report(name, undefined);
    if (isReplaced) this.#server.remove('Pod', name);
    if (state === 'gone') return;
    this.#putPod(name, truth);
    this.#report(name, truth);
    if (state !== 'briefRun') return;
    const crash = () => this.pod(name, 'crashLoop', node, revision);
    this.#briefRuns.set(name, setTimeout(crash, BRIEF_RUN_MS));
  }

  /** The Job `batch` runs this many other pods to their end, one after another. */
  completeOthers(count) {
    if (count === 0 || this.#server.history.at(-1).states.pods.worker?.isAtWork) return;
    const ownerReferences = ownedBy(this.#server.find('Job', 'batch'));
    const worker = {
      ...named('Pod', 'worker', { labels: { app: 'batch' }, ownerReferences }),
      ...podIn('ready', 'n1'),
    };
    this.#server.remove('Pod', 'worker');
    this.#server.put(worker, { isAtWork: true, completions: this.#completions });
    setTimeout(() => {
      const truth = { isAtWork: false, completions: ++this.#completions };
      this.#server.put({ ...worker, status: { phase: 'Succeeded' } }, truth);
      this.#putWorkload('batch');
      setTimeout(() => this.completeOthers(count - 1), NEXT_POD_MS);
    }, WORK_MS);
  }

  address(isGiven) {
    const spec = { type: 'LoadBalancer', selector: { app: 'web' }, ports: [{ port: 80, targetPort: 80 }] };
    const status = { loadBalancer: { ingress: isGiven ? [{ ip: '192.0.2.1' }] : [] } };
    this.#server.put({ ...named('Service', 'web'), spec, status }, { hasAddress: isGiven });
  }

  /** Makes or changes the CRD of Widgets. For another scope it is deleted first, with its objects. */
  defineWidgets(scope, hasStatus) {
    if (this.#server.find(CRD, WIDGETS)?.spec.scope !== scope) {
      this.widget('gone');
      this.#server.remove(CRD, WIDGETS);
    }
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const versions = [{ name: 'v1', served: true, schema, subresources: hasStatus ? { status: {} } : undefined }];
    const spec = { group: CUSTOM_GROUP, names: { kind: 'Widget', plural: 'widgets' }, scope, versions };
    this.#server.put({ kind: CRD, metadata: { name: WIDGETS }, spec }, { hasStatus });
    this.#server.endWatches('widgets');
  }

  /** Makes the one Widget anew: `ready`, `unready`, `silent` or `gone`. The namespace counts if the kind has any. */
  widget(state, wanted) {
    for (const namespace of ['default', 'elsewhere']) this.#server.remove('Widget', 'w', namespace);
    const scope = this.#server.find(CRD, WIDGETS)?.spec.scope;
    if (state === 'gone' || !scope) return;
    const namespace = scope === 'Namespaced' ? wanted : undefined;
    const conditions = [{ type: 'Ready', status: state === 'ready' ? 'True' : 'False' }];
    const status = state === 'silent' ? undefined : { conditions };
    this.#server.put({ ...named('Widget', 'w', { namespace }), status }, { state, namespace });
  }

  #truthOfPod(name) {
    return this.#server.history.at(-1).states.pods[name];
  }

  #putPod(name, truth) {
    const { kind, app } = WORKLOADS[name];
    const hash = truth.isOld ? 'old' : 'new';
    const owner = kind === 'Deployment' ? ['ReplicaSet', `${name}-${hash}`] : [kind, name];
    const labels = {
      Deployment: { app, 'pod-template-hash': hash },
      DaemonSet: { app, 'controller-revision-hash': hash, 'pod-template-generation': truth.isOld ? '2' : '1' },
      Job: { app },
    }[kind];
    const metadata = { labels, ownerReferences: ownedBy(this.#server.find(...owner)) };
    const pod = { ...named('Pod', name, metadata), ...podIn(truth.state, truth.node) };
    const { uid } = this.#server.put(pod, truth).metadata;

    const event = eventIn(truth.state);
    const involvedObject = { kind: 'Pod', namespace: 'default', name, uid };
    if (event) this.#server.put({ ...named('Event', `${name}.${++this.#eventCount}`), involvedObject, ...event });
  }

  /** What the controllers write once they have seen this pod, or none. */
  #report(name, pod) {
    this.#putWorkload(name, pod);
    if (WORKLOADS[name].app === 'web') this.#putEndpoints(pod ? undefined : name);
  }

  #putWorkload(name, pod) {
    const { kind, app } = WORKLOADS[name];
    const present = pod ? 1 : 0;
    const updated = pod && !pod.isOld ? 1 : 0;
    const ready = pod && POD_STATES[pod.state].showsReady ? 1 : 0;
    const { annotations, spec, status } = {
      Deployment: {
        annotations: { [REVISION]: '2' },
        spec: { replicas: 1 },
        status: { replicas: present, updatedReplicas: updated, readyReplicas: ready, availableReplicas: ready },
      },
      DaemonSet: {
        annotations: { 'deprecated.daemonset.template.generation': '3' },
        status: {
          desiredNumberScheduled: 1,
          currentNumberScheduled: present,
          updatedNumberScheduled: updated,
          numberReady: ready,
          numberAvailable: ready,
        },
      },
      Job: { spec: { completions: 100, parallelism: 2 }, status: { active: 2, succeeded: this.#completions } },
    }[kind];
    this.#server.put({
      ...named(kind, name, { generation: 3, labels: { app }, annotations }),
      spec: { ...selecting(app), ...spec },
      status: { observedGeneration: 3, ...status },
    });
  }

  #putRevision(kind, name, hash, revision) {
    const { kind: ownerKind, app } = WORKLOADS[name];
    const ownerReferences = ownedBy(this.#server.find(ownerKind, name));
    const labels = { app, [kind === 'ReplicaSet' ? 'pod-template-hash' : 'controller-revision-hash']: hash };
    const metadata = { labels, ownerReferences, annotations: { [REVISION]: String(revision) } };
    this.#server.put({ ...named(kind, `${name}-${hash}`, metadata), revision, spec: selecting(app) });
  }

  #putEndpoints(without) {
    const endpoints = ['web', 'web-canary']
      .filter((name) => name !== without && this.#truthOfPod(name)?.node)
      .map((name) => ({ conditions: { ready: Boolean(POD_STATES[this.#truthOfPod(name).state].showsReady) } }));
    const labels = { 'kubernetes.io/service-name': 'web' };
    this.#server.put({ ...named('EndpointSlice', 'web-1', { labels }), ports: [{ name: '', port: 80 }], endpoints });
  }
}
