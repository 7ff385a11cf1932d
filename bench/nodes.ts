import { createHash } from 'node:crypto';
import { condition, node } from '../test/lab/objects.js';
import { inParallel } from './measure.js';

export const nameOf = (index) => `node-${String(index).padStart(4, '0')}`;

const sha = (text) => createHash('sha256').update(text).digest('hex');

/** A Ready node as a kubelet reports it, with 30 of the cluster's 200 images. */
function fullNode(index) {
  const name = nameOf(index);
  const images = Array.from({ length: 30 }, (_, place) => {
    const repository = `registry.example.com/platform/component-${(index * 7 + place * 3) % 200}`;
    return [`${repository}@sha256:${sha(repository)}`, `${repository}:v4.17.3`];
  });
  const resources = { cpu: '16', memory: '65851340Ki', pods: '250', 'ephemeral-storage': '125293548Ki' };
  return node(name, {
    images,
    bootID: sha(name).slice(0, 36),
    labels: {
      'kubernetes.io/hostname': name,
      'kubernetes.io/os': 'linux',
      'topology.kubernetes.io/zone': `zone-${index % 3}`,
    },
    conditions: ['Memory', 'Disk', 'PID'].map((what) =>
      condition(`${what}Pressure`, false, {
        reason: `KubeletHasNo${what}Pressure`,
        message: `kubelet has no ${what} pressure`,
      }),
    ),
    status: { capacity: resources, allocatable: resources, addresses: [{ type: 'Hostname', address: name }] },
  });
}

export const addNodes = (cluster, from, to) =>
  inParallel(from, to, (index) => cluster.api('POST', '/api/v1/nodes', fullNode(index)));
