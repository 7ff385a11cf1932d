import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { install } from './cache.js';
import { mustRun } from './processes.js';
import { withProgress } from './progress.js';

const VERSION = 'v1.34.1';
const RELEASES = 'https://github.com/kubernetes-sigs/controller-tools/releases/download';

/** From envtest-releases.yaml in kubernetes-sigs/controller-tools. */
const SHA512 = {
  'darwin-amd64':
    'd9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0',
  'darwin-arm64':
    '43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809',
  'linux-amd64':
    'c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd',
  'linux-arm64':
    'bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903',
};

/** The cache entry that holds the release. */
export const ENVTEST = `envtest-${VERSION}`;

/** `{ url, sha512 }` of the Kubernetes project's envtest release for a platform. */
export function envtestRelease(platform = process.platform, arch = process.arch) {
  const target = `${platform}-${arch === 'x64' ? 'amd64' : arch}`;
  if (!SHA512[target]) throw new Error(`No envtest release is pinned for ${target}. Set KUBEBUILDER_ASSETS.`);
  return { url: `${RELEASES}/${ENVTEST}/${ENVTEST}-${target}.tar.gz`, sha512: SHA512[target] };
}

async function download(url, file, report) {
  const response = await fetch(url).catch((error) => {
    throw new Error(`Could not download ${url}: ${error.cause?.message ?? error.message}`, { cause: error });
  });
  if (!response.ok) throw new Error(`Could not download ${url}: status ${response.status}`);
  const hash = createHash('sha512');
  async function* measure(chunks) {
    let bytes = 0;
    for await (const chunk of chunks) {
      hash.update(chunk);
      bytes += chunk.length;
      report(`${Math.round(bytes / 1e6)} MB`);
      yield chunk;
    }
  }
  await pipeline(response.body, measure, createWriteStream(file));
  return hash.digest('hex');
}

/** Puts etcd, kube-apiserver and kubectl into `bin` of the directory it resolves to, if the archive's hash is right. */
export function installEnvtest({ url, sha512 } = envtestRelease()) {
  return install(ENVTEST, async (dir) => {
    const archive = join(dir, 'release.tar.gz');
    await mkdir(join(dir, 'bin'), { recursive: true });
    const actual = await withProgress(`downloading ${ENVTEST}`, (report) => download(url, archive, report));
    if (actual !== sha512) throw new Error(`${url} has the SHA-512 ${actual}, not the pinned ${sha512}.`);
    await mustRun(['tar', '-xzf', archive, '-C', join(dir, 'bin'), '--strip-components=2']);
    await rm(archive);
  });
}
