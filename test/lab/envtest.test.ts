import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { cached } from './cache.js';
import { tempDir } from './cleanup.js';
import { ENVTEST, installEnvtest } from './envtest.js';
import { listen } from './ports.js';
import { mustRun } from './processes.js';
import { findKubernetes } from './programs.js';

let temp, server, release, downloads;
beforeEach(async () => {
  temp = tempDir();
  vi.stubEnv('XDG_CACHE_HOME', temp.dir);
  const content = join(temp.dir, 'controller-tools/envtest');
  mkdirSync(content, { recursive: true });
  for (const name of ['etcd', 'kube-apiserver', 'kubectl']) writeFileSync(join(content, name), '', { mode: 0o755 });
  await mustRun(['tar', '-czf', 'release.tar.gz', 'controller-tools'], { cwd: temp.dir });
  const archive = readFileSync(join(temp.dir, 'release.tar.gz'));
  downloads = 0;
  server = await listen(createServer((_, response) => response.end(archive)).on('request', () => downloads++));
  release = { url: `http://127.0.0.1:${server.port}/`, sha512: createHash('sha512').update(archive).digest('hex') };
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await server.close();
  await temp.remove();
});

it('downloads the release once, over a half-finished install, and then finds it', async () => {
  mkdirSync(join(temp.dir, 'untild-lab', ENVTEST, 'leftover'), { recursive: true });
  const [dir] = await Promise.all([installEnvtest(release), installEnvtest(release)]);
  expect(downloads).toBe(1);
  expect(readdirSync(dir)).not.toContain('leftover');
  vi.stubEnv('PATH', '');
  vi.stubEnv('KUBEBUILDER_ASSETS', '');
  expect(findKubernetes().etcd).toBe(join(dir, 'bin/etcd'));
});

it('keeps nothing of an archive with the wrong hash', async () => {
  await expect(installEnvtest({ ...release, sha512: '0'.repeat(128) })).rejects.toThrow(/not the pinned 0{128}/);
  expect(cached(ENVTEST)).toBeUndefined();
  expect(readdirSync(join(temp.dir, 'untild-lab'))).toEqual([]);
});
