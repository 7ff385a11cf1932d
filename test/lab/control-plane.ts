import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The address of the `kubernetes` Service. */
export const SERVICE_IP = '10.96.0.1';

/** Writes the admin's token and the key that signs ServiceAccount tokens into `dir`. */
export function writeSecrets(dir) {
  const token = `admin-${randomBytes(16).toString('hex')}`;
  const files = { tokenFile: join(dir, 'tokens.csv'), signingKeyFile: join(dir, 'service-accounts.key') };
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(files.tokenFile, `${token},admin,admin,system:masters\n`);
  writeFileSync(files.signingKeyFile, privateKey.export({ type: 'sec1', format: 'pem' }));
  return { token, ...files };
}

/** kube-apiserver's flags. */
export function apiServerFlags({ version, port, etcdUrl, caFile, serving, secrets, serviceAccounts }) {
  const common = [
    `--etcd-servers=${etcdUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--secure-port=${port}`,
    `--tls-cert-file=${serving.certFile}`,
    `--tls-private-key-file=${serving.keyFile}`,
    `--client-ca-file=${caFile}`,
    `--token-auth-file=${secrets.tokenFile}`,
    '--authorization-mode=RBAC',
    `--service-account-key-file=${secrets.signingKeyFile}`,
    `--service-cluster-ip-range=${SERVICE_IP}/16`,
    '--kubelet-preferred-address-types=InternalIP',
    '--allow-privileged',
  ];
  // 1.9 has no admission plugin on by default, and a port without TLS.
  if (version === '1.9') return [...common, '--insecure-port=0'];
  return [
    ...common,
    `--service-account-signing-key-file=${secrets.signingKeyFile}`,
    '--service-account-issuer=https://kubernetes.default.svc',
    // TaintNodesByCondition gives a new Node a not-ready taint, which only a controller would take off again.
    `--disable-admission-plugins=TaintNodesByCondition${serviceAccounts ? '' : ',ServiceAccount'}`,
  ];
}

/** kube-controller-manager's flags. It listens on no port, but for 1.9's, which takes any free one on loopback. */
export function controllerManagerFlags({ version, kubeconfig, caFile, secrets, dir }) {
  return [
    `--kubeconfig=${kubeconfig}`,
    version === '1.9' ? '--address=127.0.0.1' : '--secure-port=0',
    ...(['1.9', '1.20'].includes(version) ? ['--port=0'] : []),
    '--leader-elect=false',
    `--root-ca-file=${caFile}`,
    `--service-account-private-key-file=${secrets.signingKeyFile}`,
    `--flex-volume-plugin-dir=${join(dir, 'volume-plugins')}`,
    '--horizontal-pod-autoscaler-sync-period=1s',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ];
}
