import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment } from '../test/lab/environment.js';
import { ansiblePlaybook } from '../test/lab/programs.js';

/** Each way to wait for nodes, as `{ argv, env }`: for the one node `name`, or with `count` for all of them. */
export async function callers(cluster, untildUrl, { name, count, floorUrl }) {
  const env = cleanEnvironment({
    HOME: cluster.dir,
    KUBECONFIG: cluster.kubeconfig,
    LC_ALL: 'C.UTF-8',
    ANSIBLE_PIPELINING: '1',
  });
  const url = `${untildUrl}/v1/wait/node-ready?${name ? `name=${name}` : `min_count=${count}`}`;
  const { kubectl } = cluster.bin;
  // Debian's Ansible is the one that comes with kubernetes.core.
  const ansible = [await ansiblePlaybook('2.14'), '-i', 'localhost,', '-c', 'local'];
  const playbook = (id, task) => {
    const file = join(cluster.dir, `${id}.yml`);
    const vars = { ansible_python_interpreter: '{{ ansible_playbook_python }}' };
    writeFileSync(file, JSON.stringify([{ hosts: 'all', gather_facts: false, vars, tasks: [task] }]));
    return [...ansible, file];
  };
  const condition = { type: 'Ready', status: 'True' };
  const getReady = [kubectl, 'get', 'node', name, '-o', 'jsonpath={.status.conditions[?(@.type=="Ready")].status}'];
  const argv = {
    floor: ['curl', '-sf', floorUrl],
    curl: ['curl', '-sf', url],
    kubectl: [
      kubectl,
      'wait',
      '--for=condition=Ready',
      '--timeout=10m',
      ...(name ? [`node/${name}`] : ['nodes', '--all']),
    ],
    kubectlGet: [kubectl, 'get', 'nodes', '-o', 'json'],
    uriFloor: playbook('uri-floor', { uri: { url: floorUrl } }),
    uri: playbook('uri', { uri: { url } }),
    k8sInfo: playbook('k8s-info', {
      'kubernetes.core.k8s_info': { kind: 'Node', name, wait: true, wait_condition: condition },
    }),
    until: playbook('until', {
      command: { argv: getReady },
      register: 'got',
      until: 'got.stdout == "True"',
      retries: 60,
      delay: 5,
    }),
  };
  return { argv, env };
}
