import { apiReady } from './api-ready.js';
import { cgroupsWritable } from './cgroups-writable.js';
import type { Check } from './check.js';
import { clusterOperators } from './cluster-operators.js';
import { clusterVersion } from './cluster-version.js';
import { hostImage } from './host-image.js';
import { hostNode } from './host-node.js';
import { hostRuntime } from './host-runtime.js';
import { hostStaticPods } from './host-static-pods.js';
import { http } from './http.js';
import { imagePulled } from './image-pulled.js';
import { job } from './job.js';
import { machineConfigPool } from './machine-config-pool.js';
import { nodeAnnotations } from './node-annotations.js';
import { nodeDrained } from './node-drained.js';
import { nodeReady } from './node-ready.js';
import { nodeSelector } from './node-selector.js';
import { pods } from './pods.js';
import { ready } from './ready/ready.js';
import type { WrittenRules } from './ready/written.js';
import { resource } from './resource.js';
import { rollout } from './rollout.js';
import { staticPod } from './static-pod.js';
import { systemdUnit } from './systemd-unit.js';
import { tcp } from './tcp.js';

/** Each check, by the name of the schema that its parameters have passed. `all` and `any` belong to the wait itself. */
export const registry: Record<string, (params: never, hostname: string, rules: WrittenRules) => Check> = {
  'api-ready': apiReady,
  'cgroups-writable': cgroupsWritable,
  'cluster-operators': clusterOperators,
  'cluster-version': clusterVersion,
  'host-image': hostImage,
  'host-node': hostNode,
  'host-runtime': hostRuntime,
  'host-static-pods': hostStaticPods,
  http,
  'image-pulled': imagePulled,
  job,
  'machine-config-pool': machineConfigPool,
  'node-annotations': nodeAnnotations,
  'node-drained': nodeDrained,
  'node-ready': nodeReady,
  'node-selector': nodeSelector,
  pods,
  ready,
  resource,
  rollout,
  'static-pod': staticPod,
  'systemd-unit': systemdUnit,
  tcp,
};
