import { describe, expect, it } from 'vitest';
import { ApiError } from '../../src/kube/api/errors.js';
import { readLog } from '../../src/explain/lookup/lookup.js';
import { logOf } from '../../src/explain/causes/crash-log.js';
import { behindPod } from '../../src/explain/causes/pods.js';
import { Progress } from '../../src/wait/progress.js';
import { evaluate } from '../checks/support.js';
import { node, pod } from '../lab/objects.js';
import { readerOf } from '../checks/reader.js';

describe('what a cluster that is being installed shows', () => {
  it.each([
    [true, []],
    [false, ['KubeletNotReady', 'NoPodOnNode']],
  ])('with hostNetwork=%s, a missing network plugin adds %j', (hostNetwork, reasons) => {
    const message = 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady';
    const crashing = pod('kube-system', 'proxy', { node: 'a', waiting: 'CrashLoopBackOff' });
    crashing.spec.hostNetwork = hostNetwork;
    const causes = behindPod(crashing, readerOf([node('a', { ready: false, message })]));
    expect(causes.map(({ reason }) => reason)).toEqual(reasons);
  });

  it.each([
    ['Forbidden (user=kube-apiserver-kubelet-client, verb=get, resource=nodes, subresource(s)=[proxy])', /kubelet/],
    ['pods "a" is forbidden: User "u" cannot get resource "pods/log" in API group ""', /rbac-logs/],
  ])('says who refused a log: %s', async (message, hint) => {
    const crash = { pod: pod('kube-system', 'a'), container: 'main' };
    const answer = await readLog({ text: () => Promise.reject(new ApiError(message, 403)) }, crash);
    expect(logOf(crash, { log: () => answer }, 'read').hint).toMatch(hint);
  });

  it.each([
    ['node-role.kubernetes.io/control-plane', /add tolerate=node-role.kubernetes.io\/control-plane\.$/],
    ['node.kubernetes.io/disk-pressure', /short of disk/],
  ])('advises on the taint %s', (key, hint) => {
    const tainted = node('a', { labels: { a: 'b' }, taints: [{ key, effect: 'NoSchedule' }] });
    expect(evaluate('node-selector', { selector: 'a=b' }, [tainted]).line).toMatch(hint);
  });

  it.each([
    [30, /held for 30s of 60s$/],
    [72, /the read that must confirm 60s of that has had no answer$/],
  ])('tells of a check that has seemed to hold for %i s of 60', (seconds, line) => {
    const progress = new Progress('node-ready', { arrivedAt: 0, stableMs: 60_000 }, {});
    progress.update(evaluate('node-ready', { name: 'a' }, [node('a')]), performance.now() - seconds * 1000 - 1);
    expect(progress.line(true)).toMatch(line);
  });
});
