import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createAuthority } from './certificates.js';
import { stoppable, tempDir } from './cleanup.js';
import { createClient } from './client.js';
import { apiServerFlags, controllerManagerFlags, SERVICE_IP, writeSecrets } from './control-plane.js';
import { startEtcd } from './etcd.js';
import { eventually } from './eventually.js';
import { writeKubeconfig } from './kubeconfig.js';
import { countRequests } from './metrics.js';
import { freePort } from './ports.js';
import { run, startProcess } from './processes.js';
import { kubernetesBin } from './programs.js';
import { userWith } from './rbac.js';

const NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];

/**
 * Starts a real etcd and kube-apiserver on loopback, and with `controllers` kube-controller-manager too. `flags` are
 * added to the API server's, and `env` to its environment and etcd's. With a `sandbox` they run inside it, and pods
 * get ServiceAccounts.
 */
export function startCluster({ version, controllers = false, flags = [], env, sandbox } = {}) {
  return stoppable(async (defer) => {
    const bin = await kubernetesBin(version);
    const { dir, remove } = tempDir('cluster');
    defer(remove);
    const prefix = sandbox?.prefix;
    const port = await freePort();
    const server = `https://127.0.0.1:${port}`;
    await sandbox?.expose(port);

    const { ca, caFile, issue } = createAuthority(dir);
    const serving = issue({ hosts: ['127.0.0.1', 'localhost', SERVICE_IP, 'kubernetes.default.svc'] });
    const secrets = writeSecrets(dir);
    const { token } = secrets;
    const { disconnect, ...client } = createClient({ server, ca, token });
    const { api } = client;
    defer(disconnect);

    let written = 0;
    const write = ({ path = join(dir, `kubeconfig-${++written}`), ...options } = {}) =>
      writeKubeconfig({ path, server, caFile, token, ...options });
    const kubeconfig = write();

    const etcd = await startEtcd(bin.etcd, { dir, prefix, env });
    defer(etcd.stop);

    const serviceAccounts = Boolean(sandbox);
    const ownFlags = apiServerFlags({ version, port, etcdUrl: etcd.url, caFile, serving, secrets, serviceAccounts });
    let apiServer;
    async function startApiServer() {
      apiServer ??= startProcess([bin['kube-apiserver'], ...ownFlags, ...flags], {
        prefix,
        env: { ...process.env, ...env },
      });
      await apiServer.until(async () => {
        await api('GET', version === '1.9' ? '/healthz' : '/readyz');
        const namespaces = NAMESPACES.filter((name) => version !== '1.9' || name !== 'kube-node-lease');
        return Promise.all(namespaces.map((name) => api('GET', `/api/v1/namespaces/${name}`)));
      }, 'kube-apiserver to be ready');
    }
    async function stopApiServer(signal = 'SIGKILL') {
      await apiServer?.stop(signal);
      apiServer = undefined;
      disconnect();
    }
    defer(stopApiServer);
    await startApiServer();

    /** Another kube-apiserver on the same etcd. Resolves to its process, with its `port`. */
    async function addApiServer() {
      const port = await freePort();
      const argv = [bin['kube-apiserver'], ...ownFlags, ...flags, `--secure-port=${port}`];
      const added = startProcess(argv, { env: { ...process.env, ...env } });
      defer(() => added.stop());
      const own = createClient({ server: `https://127.0.0.1:${port}`, ca, token });
      await added.until(() => own.api('GET', '/readyz'), 'another kube-apiserver to be ready');
      own.disconnect();
      return Object.assign(added, { port });
    }

    const defaultAccount = (namespace) => api('GET', `/api/v1/namespaces/${namespace}/serviceaccounts/default`);
    let manager;
    if (controllers) {
      const program = bin['kube-controller-manager'];
      if (!program) throw new Error(`There is no kube-controller-manager beside ${bin['kube-apiserver']}.`);
      const argv = [program, ...controllerManagerFlags({ version, kubeconfig, caFile, secrets, dir })];
      manager = startProcess(argv, { prefix });
      defer(() => manager.stop());
      await manager.until(() => defaultAccount('default'), 'kube-controller-manager to work');
    }

    return {
      dir,
      server,
      port,
      ca,
      caFile,
      token,
      kubeconfig,
      bin,
      ...client,
      writeKubeconfig: write,
      startApiServer,
      addApiServer,
      stopApiServer,
      freezeControllers: () => manager.freeze(),
      thawControllers: () => manager.thaw(),
      kubectl: (args, options) =>
        run([bin.kubectl, `--kubeconfig=${kubeconfig}`, `--cache-dir=${join(dir, 'kubectl')}`, ...args], options),
      async namespace(name = `test-${randomBytes(4).toString('hex')}`) {
        await client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
        if (serviceAccounts) await eventually(() => defaultAccount(name), { what: `the ServiceAccount of ${name}` });
        return name;
      },
      userWith: (rules, options) => userWith(client, rules, options),
      clientCertificate: (cn = 'admin') => issue({ cn, organization: 'system:masters' }),
      etcdUrl: etcd.url,
      snapshotEtcd: etcd.snapshot,
      async restoreEtcd(snapshot) {
        await stopApiServer();
        await etcd.restore(snapshot);
        await startApiServer();
      },
      requestCounts: async () => countRequests(await api('GET', '/metrics')),
    };
  });
}
