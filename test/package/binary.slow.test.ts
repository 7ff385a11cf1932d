import { cpSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { mustRun, run } from '../lab/processes.js';
import { startUntild } from '../lab/untild.js';
import { ROOT } from './checkout.js';

const ENV = { KUBECONFIG: '/kubeconfig', NODE_EXTRA_CA_CERTS: undefined };

needs(
  'kubernetes-1.34',
  'root',
  'chroot',
  'ldd',
)('the single executable, in a root with no Node', () => {
  let cluster, root, command;
  beforeAll(async () => {
    cluster = await startCluster();
    root = tempDir('root');
    const executable = join(root.dir, 'untild');
    await mustRun(['npm', 'run', 'build:binary', '--', executable], { cwd: ROOT });
    for (const library of (await mustRun(['ldd', executable])).match(/\/\S+(?= \()/g)) {
      cpSync(realpathSync(library), join(root.dir, library));
    }
    cluster.writeKubeconfig({ path: join(root.dir, 'kubeconfig') });
    command = ['chroot', root.dir, '/untild'];
  }, 400_000);
  afterAll(() => Promise.all([cluster?.stop(), root?.remove()]));

  it('needs only the C and C++ libraries', () => {
    const entries = readdirSync(root.dir, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
    const others = files.filter((name) => !/^(ld-linux|lib(c|m|dl|pthread|atomic|gcc_s|stdc\+\+)\.so)/.test(name));
    expect(others.sort()).toEqual(['kubeconfig', 'untild']);
  });

  it('serves a wait, the page and the schemas, and stops on SIGTERM', async () => {
    const untild = await startUntild({ command, env: ENV, args: ['--trust-local'] });
    onTestFinished(() => untild.stop());
    const reply = untild.wait('node-ready', { name: 'late', where: 'has(self.status)' });
    await showing(untild, /0 of 1/);
    await cluster.create(node('late'));
    expect((await reply).status).toBe(200);
    expect((await untild.get('/')).text).toContain('<html');
    expect((await untild.get('/openapi.json')).text).toContain('node-ready');
    expect((await untild.get('/metrics')).text).toContain('untild_');
    expect(await untild.stop()).toBe(0);
    expect(untild.logs.filter(({ level }) => level !== 'info')).toEqual([]);
  });

  it.each([
    [0, 'api-ready', /^satisfied/m],
    [1, 'node-ready name=absent timeout=1', /^timeout: 0 of 1 nodes ready/m],
    [2, 'node-ready nmae=a', /did you mean "name"/],
    [4, 'host-image image=busybox runtime=containerd timeout=1', /containerd\.sock/],
  ])('exits %i on "wait %s"', async (code, words, text) => {
    const env = cleanEnvironment(ENV);
    expect(await run([...command, 'wait', ...words.split(' ')], { env })).toMatchObject({
      code,
      output: expect.stringMatching(text),
    });
  });
});
