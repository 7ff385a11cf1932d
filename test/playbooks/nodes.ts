// What the tests on two real nodes share.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { expired } from '../lab/certificates.js';

export const NEEDS = ['whole-node', 'systemd', 'kubeadm', 'ansible', 'sshd', 'sudo'];
export const PATIENCE = { timeout: 180_000, interval: 1000 };
export const ADMIN = '--kubeconfig=/etc/kubernetes/admin.conf';
export const CONTAINERD = '/etc/containerd/config.toml';
export const KUBELET_CERTIFICATE = '/var/lib/kubelet/pki/kubelet-client-current.pem';

/** The reply of `untild wait`, run on a machine. */
export async function waitOn(machine, words) {
  const { stdout, output } = await machine.run(['untild', 'wait', ...words.split(' '), 'format=json', '--quiet']);
  expect(stdout, output).toMatch(/^\{/);
  return JSON.parse(stdout);
}

/** Looks again and again, and gives the first reply whose `msg` matches. */
export async function says(machine, words, pattern) {
  let reply;
  await expect.poll(async () => (reply = await waitOn(machine, `${words} timeout=0`)).msg, PATIENCE).toMatch(pattern);
  expect([reply.ok, reply.msg.length <= 400]).toEqual([false, true]);
  return reply;
}

/** Runs a script on a machine now, and `undo` when the test has ended. */
export async function during(machine, script, undo) {
  onTestFinished(() => machine.sh(undo), PATIENCE.timeout);
  await machine.sh(script);
}

/** Edits containerd's configuration with sed until the test has ended. */
export function withContainerd(machine, edit) {
  const undo = `mv ${CONTAINERD}.good ${CONTAINERD}; systemctl restart containerd`;
  return during(machine, `sed -i.good '${edit}' ${CONTAINERD}; systemctl restart containerd`, undo);
}

/** A certificate of the cluster, as it will be once it has expired. */
export const expiredIn = async ({ first }, pem, ca = 'ca') =>
  expired(pem, await first.sh(`cat /etc/kubernetes/pki/${ca}.key`));

/** Makes the certificate in a machine's file an expired one. Gives a function that puts the good one back. */
export async function expire(lab, machine, file, ca) {
  const good = await machine.sh(`cat ${file}`);
  const write = (text) => machine.run(['tee', file], { input: text });
  await write(good.replace(/^.*?END CERTIFICATE-----\n/s, await expiredIn(lab, good, ca)));
  return () => write(good);
}

/** Gives the second machine the cluster's admin.conf, under another path. Returns the flag that names it. */
export function lendKubeconfig({ first, second }) {
  writeFileSync(second.outsidePath('/run/admin.conf'), readFileSync(first.outsidePath('/etc/kubernetes/admin.conf')));
  return '--kubeconfig=/run/admin.conf';
}
