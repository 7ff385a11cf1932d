import { stoppable } from '../cleanup.js';
import { startCluster } from '../cluster.js';
import { SERVICE_IP } from '../control-plane.js';
import { CONTAINERD_SOCKET, startContainerd } from './containerd.js';
import { PODMAN_SOCKET, startImageTools } from './images.js';
import { kubeletSetup, prepareKubelet } from './kubelet.js';
import { imageName, REGISTRY, startRegistry } from './registry.js';
import { startSandbox } from './sandbox.js';

/**
 * Starts a one-node cluster that really runs pods, all in a sandbox; takes root. Resolves, once the node is Ready, to
 * one object that is the cluster, the sandbox, and the node's registry, image tools and kubelet.
 */
export function startNode({ name = 'node-1', kubeletSettings } = {}) {
  return stoppable(async (defer) => {
    const setup = `${kubeletSetup()}\nip address add ${SERVICE_IP}/32 dev lo`;
    const sandbox = await startSandbox({ hostname: name, setup });
    defer(sandbox.stop);
    const registry = await startRegistry(sandbox);
    defer(registry.stop);
    const tools = await startImageTools(sandbox);
    await startContainerd(sandbox, { pauseImage: await tools.pushImage('pause') });

    const cluster = await startCluster({ controllers: true, sandbox });
    defer(cluster.stop);
    const { bin, kubeconfig, port } = cluster;
    sandbox.start([bin['kube-scheduler'], `--kubeconfig=${kubeconfig}`, '--secure-port=0', '--leader-elect=false']);
    // There is no kube-proxy, so this is what makes the `kubernetes` Service, and with it in-cluster credentials, work.
    await sandbox.forwardInside({ host: SERVICE_IP, port: 443 }, { host: '127.0.0.1', port });
    const kubelet = prepareKubelet(sandbox, cluster, name, kubeletSettings);
    await kubelet.startKubelet();

    return {
      ...sandbox,
      ...registry,
      ...tools,
      ...kubelet,
      ...cluster,
      name,
      sandbox,
      registry: REGISTRY,
      imageName,
      containerdSocket: CONTAINERD_SOCKET,
      podmanSocket: PODMAN_SOCKET,
      startUntild: (options) => sandbox.startUntild({ kubeconfig, ...options }),
    };
  });
}
