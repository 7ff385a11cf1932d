import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { ROOT } from '../package/checkout.js';
import { buildImages } from './image.js';

const PATIENCE = { timeout: 180_000, interval: 500 };

needs('whole-node', 'node-lts', 'curl')('the image on a real node', { timeout: 300_000 }, () => {
  let lab, images;

  async function kubectl(args, options) {
    const { code, stdout, output } = await lab.kubectl(['--namespace=untild', ...args], options);
    if (code !== 0) throw new Error(`kubectl ${args.join(' ')}: ${output}`);
    return stdout;
  }
  /** Applies a manifest of deploy/, with the lab's images in place of the made-up ones. */
  function apply(file, edit = (text) => text) {
    const input = edit(readFileSync(join(ROOT, 'deploy', file), 'utf8'))
      .replaceAll(/registry\.example\.com\/untild:\S+/g, images.untild)
      .replaceAll(/registry\.example\.com\/\S+/g, images.beside);
    return kubectl(['apply', '--filename=-'], { input });
  }
  const pods = async (selector) => JSON.parse(await kubectl(['get', 'pods', '-l', selector, '-o', 'json'])).items;
  const soon = (attempt) =>
    eventually(attempt, PATIENCE).catch(async (error) => {
      throw new Error(`${error.message}\n${await kubectl(['describe', 'pods'])}`);
    });
  const logged = (text, ...what) => soon(async () => (await kubectl(['logs', ...what])).includes(text));

  beforeAll(async () => {
    lab = await startNode();
    images = await buildImages(lab);
    await apply('rbac.yaml');
  }, 900_000);
  afterAll(() => lab?.stop());

  it('holds an application back while the installer waits through its sidecar, and then ends the Job', async () => {
    await kubectl(['label', 'node', lab.name, 'stage=early']);
    await apply('init-container.yaml');
    await apply('sidecar-job.yaml', (text) => text.replace('min_count=1', '$&&selector=stage=late'));
    await logged('0 of 1 nodes ready', 'job/installer', '-c', 'installer');
    await logged('0 of 1 jobs', 'deployment/app', '-c', 'wait');
    expect((await pods('app=app'))[0].status.phase).toBe('Pending');

    await kubectl(['label', '--overwrite', 'node', lab.name, 'stage=late']);
    const { status } = await soon(async () =>
      (await pods('job-name=installer')).find((pod) => pod.status.phase === 'Succeeded'),
    );
    expect(await kubectl(['logs', 'job/installer', '-c', 'installer'])).toContain('satisfied: 1 of 1 nodes ready');
    // 137 would mean that SIGTERM was ignored.
    expect(status.initContainerStatuses[0]).toMatchObject({ restartCount: 0, state: { terminated: { exitCode: 0 } } });
    await soon(async () => (await pods('app=app'))[0].status.phase === 'Running');
  });

  it('serves from two replicas, under any UID and a read-only root, to callers with the token', async () => {
    await kubectl(['create', 'secret', 'generic', 'untild-token', '--from-literal=token=made-up']);
    await apply('service.yaml', (text) => text.replace('runAsNonRoot: true', '$&\n        runAsUser: 1000650000'));
    const addresses = await soon(async () => {
      const { subsets } = await lab.api('GET', '/api/v1/namespaces/untild/endpoints/untild');
      return (
        subsets[0].addresses.length === 2 && subsets[0].addresses.map(({ ip }) => `${ip}:${subsets[0].ports[0].port}`)
      );
    });
    const status = async (url, ...args) =>
      (await lab.run(['curl', '-s', '-o', '/dev/null', '-w', '%{http_code}', ...args, url])).stdout;
    for (const address of addresses) {
      const wait = `http://${address}/v1/wait/node-ready?name=${lab.name}&where=has(self.status)&timeout=1m`;
      expect(await status(wait)).toBe('401');
      expect(await status(wait, '--oauth2-bearer', 'made-up')).toBe('200');
      expect(await status(`http://${address}/`, '--oauth2-bearer', 'made-up')).toBe('200');
    }
    const inside = (script) => kubectl(['exec', 'deployment/untild', '--', 'sh', '-c', script]);
    expect(await inside('id -u')).toBe('1000650000\n');
    await expect(inside('touch /tmp/file')).rejects.toThrow('Read-only file system');

    const { config } = JSON.parse((await lab.buildah(['inspect', '--type=image', images.untild])).stdout).Docker;
    expect(config.User).toMatch(/^[1-9]\d*:/);
    const healthCheck = config.Healthcheck.Test.slice(1).join(' ');
    await inside(healthCheck);
    await expect(inside(`UNTILD_LISTEN=unix:/tmp/none ${healthCheck}`)).rejects.toThrow('not serving');

    expect(await inside('ls /usr/local/lib/untild')).toBe('dist\n');
    expect(await inside('find /usr/local/lib/untild -name node_modules')).toBe('');
  });
});
