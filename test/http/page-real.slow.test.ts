// The page beside a real kubelet, and beside a real playbook.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { runPlaybook } from '../lab/ansible.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { deployment, node } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';
import { soon, useBrowser } from './browser.js';

needs('whole-node', 'chromium')('the page beside a real kubelet', { timeout: 240_000 }, () => {
  let lab;
  const visit = useBrowser();
  beforeAll(async () => (lab = await startNode()));
  afterAll(() => lab?.stop());

  it('names an image that cannot be pulled while the wait is open, and follows it to its pass', async () => {
    const untild = await startUntild({ kubeconfig: lab.kubeconfig });
    onTestFinished(() => untild.stop());
    const image = lab.imageName('shop:2');
    await lab.create(deployment('default', 'shop', { image, status: null }));
    const reply = untild.wait('rollout', { kind: 'Deployment', name: 'shop', title: 'Roll out the shop' });

    const { page, text, errors } = await visit(untild);
    await soon(() => page.innerText('#open .blockers'), 90_000).toMatch(/(ErrImagePull|ImagePullBackOff).*shop:2/s);
    await text('#open .name').toBe('Roll out the shop');

    await lab.pushImage('shop:2');
    expect((await reply).status).toBe(200);
    await page.click('#recent summary');
    await text('#recent [open] .timeline').toMatch(/ErrImagePull|ImagePullBackOff/);
    await text('#chart .why').toMatch(/^held .* by Deployment default\/shop: .*cannot pull image/);
    expect(errors).toEqual([]);
  });

  it('shows a crash loop with its log, as one state however it turns', async () => {
    const untild = await startUntild({ kubeconfig: lab.kubeconfig, args: ['--trust-local'] });
    onTestFinished(() => untild.stop());
    const command = ['sh', '-c', 'echo "FATAL: no <b>database</b>"; exit 3'];
    const readinessProbe = { exec: { command: ['false'] } };
    const containers = [{ name: 'main', image: await lab.pushImage('busybox:1'), command, readinessProbe }];
    await lab.create(deployment('default', 'crash', { podSpec: { containers }, status: null }));
    const caller = new AbortController();
    untild.wait('pods', { selector: 'app=crash' }, { signal: caller.signal }).catch(() => {});

    const { page, text, texts, errors } = await visit(untild);
    await soon(() => page.innerText('#open'), 90_000).toMatch(/exit(ed with)? 3/);
    await texts('#open .log').toEqual(['FATAL: no <b>database</b>']);
    const until = 'self.status.containerStatuses[0].restartCount >= 2';
    expect((await untild.wait('resource', { kind: 'Pod', selector: 'app=crash', until, timeout: 90 })).status).toBe(
      200,
    );
    const { held_by, timeline } = (await untild.get('/v1/waits/1')).body;
    const crashes = (lines) => lines.filter((line) => /exit(ed with)? 3/.test(line));
    expect(crashes(held_by.map(({ message }) => message))).toHaveLength(1);
    expect(crashes(timeline.map(({ msg }) => msg))).toHaveLength(1);
    expect(JSON.stringify([held_by, timeline])).not.toContain('FATAL');

    caller.abort();
    await page.click('.bar[data-state=unknown]');
    await text('#linked .log').toContain('FATAL');
    expect(errors).toEqual([]);
  });
});

const PLAYBOOK = `
- hosts: nodes
  gather_facts: false
  tasks:
    - name: Wait for the node
      ansible.builtin.uri:
        url: '{{ untild_url }}/v1/wait/node-ready'
        method: POST
        body_format: json
        body: { name: '{{ inventory_hostname }}', title: 'Join {{ inventory_hostname }}', timeout: 3m }
`;

needs('kubernetes-1.34', 'ansible', 'chromium')('the page beside a playbook', { timeout: 240_000 }, () => {
  const visit = useBrowser();

  it('groups its hosts, and shows the one that holds the play up', async () => {
    const cluster = await startCluster();
    onTestFinished(cluster.stop);
    const untild = await startUntild({ kubeconfig: cluster.kubeconfig });
    onTestFinished(() => untild.stop());
    const hosts = Array.from({ length: 20 }, (_, index) => `worker-${index}`);
    const [missing, ...registered] = hosts;
    const nodes = await Promise.all(registered.map((name) => cluster.create(node(name, { ready: false }))));
    const file = join(cluster.dir, 'join.yml');
    writeFileSync(file, PLAYBOOK);
    const vars = { untild_url: untild.url };
    const play = runPlaybook(file, { inventory: { nodes: hosts }, vars, args: [`--forks=${hosts.length}`] });

    const { page, text, texts } = await visit(untild);
    await soon(() => page.innerText('#open-count'), 120_000).toBe('· 20');
    await text('#open .heading').toMatch(/^20 waits\s+Join/);
    await texts('#open .cause > summary').toEqual([
      expect.stringMatching(/^1\s+NotFound/),
      expect.stringMatching(/^19\s+KubeletNotReady/),
    ]);

    for (const each of nodes) await cluster.setStatus(each, node('').status);
    await texts('#open .wait[data-state=open] .name').toEqual([`Join ${missing}`]);
    // The hosts began at different times, and the chart shows the slowest. It names a holdup of a second or more.
    const { recent } = (await untild.get('/v1/waits')).body;
    const slowest = Math.max(1, ...recent.map(({ elapsed }) => elapsed));
    await soon(async () => (await untild.get('/v1/waits')).body.open[0].held_by[0].seconds, 120_000).toBeGreaterThan(
      slowest,
    );
    await cluster.create(node(missing));
    const { code, output } = await play;
    expect(code, output).toBe(0);
    await text('#recent .heading').toMatch(/^20 waits\s+Join/);
    await text('#chart').toMatch(/Join × \d+.*held \S+ by Node worker-0: NotFound/s);
  });
});
