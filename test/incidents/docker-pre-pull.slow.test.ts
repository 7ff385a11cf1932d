import { afterAll, beforeAll, expect, it } from 'vitest';
import { needs } from '../lab/needs.js';
import { startDocker } from '../lab/node/docker.js';
import { startNode } from '../lab/node/node.js';
import { daemonSet } from '../lab/objects.js';
import { failure, playbook, waiting } from '../playbooks/plays.js';

needs(
  'whole-node',
  'docker-engine',
  'ansible',
)('an image that is pre-pulled into Docker on a containerd node', () => {
  let lab, engine, untild, image;
  beforeAll(async () => {
    lab = await startNode();
    engine = await startDocker(lab.sandbox);
    untild = await lab.startUntild();
    image = await lab.pushImage('openshift/node:v3.11');
    lab.stall(image);
    await lab.create(daemonSet('default', 'sync', { image, status: null }));
  });
  afterAll(() => lab?.stop());

  const hostImage = async (runtime, name = image) => (await untild.check('host-image', { runtime, image: name })).body;
  async function docker(...args) {
    const { code, stdout, output } = await engine.docker(args);
    expect(code, output).toBe(0);
    return stdout.trim();
  }

  it('is found in Docker as soon as Docker has pulled it', async () => {
    const reply = untild.wait('host-image', { runtime: 'docker', image, timeout: 60 });
    await waiting(untild, /ImageMissing: docker does not have it/);
    await docker('pull', image);
    expect((await reply).status).toBe(200);
  });

  it('is found there by its digest and its short name, but not by a part of its ID', async () => {
    const digest = await docker('inspect', '--format={{index .RepoDigests 0}}', image);
    const id = await docker('images', '--quiet', image);
    await docker('tag', image, 'openshift/node:v3.11');
    const names = [digest, 'openshift/node:v3.11', 'docker.io/openshift/node:v3.11', 'openshift/node:v3.10', id];
    const replies = await Promise.all(names.map((name) => hostImage('docker', name)));
    expect(replies.map(({ ok }) => ok)).toEqual([true, true, true, false, false]);
  });

  it('does not count for the kubelet, which is still pulling it', async () => {
    const reply = await untild.wait('image-pulled', { name: lab.name, image, timeout: 2 });
    expect([reply.status, reply.body.reason]).toEqual([412, 'ImageMissing']);
    const mismatch = await untild.check('image-pulled', { name: lab.name, image, runtime: 'docker' });
    expect(mismatch.body.msg).toMatch(/RuntimeMismatch: .*containerd.*Runtimes keep separate image stores/);
  });

  it('stops the install with a message that names both runtimes', async () => {
    const vars = { untild_url: untild.url, untild_host_url: untild.url, node_image: image, node_runtime: 'containerd' };
    const run = await lab.runPlaybook(playbook('incidents/no-schedulable-nodes'), {
      inventory: { nodes: [lab.name] },
      vars: { ...vars, wait_timeout: 1 },
    });
    expect(failure(run)).toContain('ImageInOtherRuntime: it is in docker, not in containerd. Hint: Runtimes keep');
  });

  it('passes once containerd has pulled it too', async () => {
    lab.release(image);
    expect((await untild.wait('host-image', { runtime: 'containerd', image, timeout: 60 })).status).toBe(200);
    expect((await untild.wait('image-pulled', { name: lab.name, image, timeout: 60 })).status).toBe(200);
  });

  it('is unknown for Docker once Docker has stopped', async () => {
    await engine.stop();
    expect(await hostImage('docker')).toMatchObject({ outcome: 'unknown', reason: 'Unreachable' });
  });
});
