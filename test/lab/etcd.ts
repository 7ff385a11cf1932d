import { cp, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from './ports.js';
import { startProcess } from './processes.js';

/** etcd writes its database every 100 ms. */
const COMMIT_MS = 250;

/** Starts a one-member etcd with its data under `dir`. Resolves to `{ url, snapshot, restore, stop }`. */
export async function startEtcd(program, { dir, prefix, env }) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const peer = `http://127.0.0.1:${await freePort()}`;
  const data = join(dir, 'etcd');
  const argv = [
    program,
    `--data-dir=${data}`,
    `--listen-client-urls=${url}`,
    `--advertise-client-urls=${url}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
    '--heartbeat-interval=20',
    '--election-timeout=100',
    '--unsafe-no-fsync',
    // etcd 3.4.16 can't be asked for progress. Without this, a watch with no resourceVersion fails on a quiet kind.
    '--experimental-watch-progress-notify-interval=250ms',
  ];
  let etcd;
  async function start() {
    etcd = startProcess(argv, { prefix, env: { PATH: process.env.PATH, ETCD_UNSUPPORTED_ARCH: process.arch, ...env } });
    await etcd.until(() => /serving (insecure client requests|client traffic)/.test(etcd.output()), 'etcd to serve');
  }
  await start().catch(async (error) => {
    await etcd.stop();
    throw error;
  });

  return {
    url,
    /** Copies the data while etcd is paused, and resolves to the copy's path. */
    async snapshot() {
      const copy = await mkdtemp(join(dir, 'snapshot-'));
      await sleep(COMMIT_MS);
      await etcd.freeze();
      try {
        await cp(data, copy, { recursive: true, filter: (path) => !path.endsWith('.tmp') });
      } finally {
        etcd.thaw();
      }
      return copy;
    },
    async restore(copy) {
      await etcd.stop();
      await rm(data, { recursive: true });
      await cp(copy, data, { recursive: true });
      await start();
    },
    stop: () => etcd.stop(),
  };
}
