import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { showing } from '../lab/observe.js';
import { newNode, rig, untildFor } from './rig.js';

needs('kubernetes-1.34')('the stages of an install', () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  const pastTheRefusalLimit = (untild) =>
    eventually(async () => (await untild.get('/v1/waits')).body.open.some(({ elapsed }) => elapsed > 17));

  describe.concurrent('a wait', () => {
    it('that began before the kubeconfig rides out refusals, and a later one does not', async (test) => {
      const path = join(tempDir('install').dir, 'admin.conf');
      const untild = await untildFor(test, { kubeconfig: path });
      const { name } = await newNode(cluster, { ready: true });
      const early = untild.wait('node-ready', { name });
      await showing(untild, /NoKubeconfig/);
      cluster.writeKubeconfig({ path, token: await cluster.userWith([]) });
      await showing(untild, /Forbidden/);
      const { body } = await untild.wait('node-ready', { name });
      expect([body.reason, body.msg]).toEqual(['Forbidden', expect.stringMatching(/Hint: .*fail_fast=false/)]);
      cluster.writeKubeconfig({ path });
      expect((await early).status).toBe(200);
    });

    it('that began before the server answered rides out refusals', async (test) => {
      const { relay, untild, name } = await rig(test, cluster, { ready: true });
      relay.throttle({ status: 503 });
      const reply = untild.wait('node-ready', { name });
      await showing(untild, /Unreachable/);
      relay.heal();
      relay.throttle({ status: 401 });
      await showing(untild, /Unauthorized/);
      await pastTheRefusalLimit(untild);
      relay.heal();
      expect((await reply).status).toBe(200);
    });

    it('gives no hint from before an outage', async (test) => {
      const { relay, untild, watching } = await rig(test, cluster);
      const { name } = await newNode(cluster, { message: 'PLEG is not healthy' });
      void untild.wait('node-ready', { name }).catch(() => {});
      await showing(untild, /PLEG.*Hint/);
      await watching();
      relay.throttle({ status: 503 });
      relay.cut();
      await showing(untild, /last seen: .*PLEG is not healthy$/);
    });
  });
});
