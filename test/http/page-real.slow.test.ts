// The page beside a real kubelet, and beside a real playbook.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runPlaybook } from '../lab/ansible.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { deployment, node } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';
import { soon, useBrowser } from './browser.js';

needs('whole-node', 'chromium')('the page beside a real kubelet', { timeout: 240_000 }, () => {
  const visit = useBrowser();

  it('names an image that cannot be pulled while the wait is open, and follows it to its pass', async () => {
    const lab = await startNode();
    onTestFinished(() => lab.stop());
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
    await text('#recent [open] .timeline').toMatch(/ErrImagePull|ImagePullBackOff/);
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
    await texts('#open .wait .name').toEqual([`Join ${missing}`]);
    await cluster.create(node(missing));
    const { code, output } = await play;
    expect(code, output).toBe(0);
    await text('#recent .cause > summary').toMatch(/^20\s+satisfied/);
  });
});
