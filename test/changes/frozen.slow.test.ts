// The moment after a change, held still: the real controllers and the real kubelet are stopped while untild is asked.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { FIXTURES, NEW, OLD, ROWS, WITHOUT_ROW } from './rows.js';

/** After this long, the time since an edit holds no wait up. */
const OLD_EDIT_MS = 7000;

const rows = Object.entries(ROWS)
  .flatMap(([kind, changes]) =>
    Object.entries(changes).map(([change, row]) => ({ title: `${kind}: ${change}`, ...row })),
  )
  .map((row, index) => ({ ...row, name: `row-${index}`, object: row.make(`row-${index}`) }));

needs('whole-node')('every built-in kind, in the moment after a change', () => {
  let lab, untild;
  const identity = ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, name: metadata.name });
  const look = async ({ object }) => (await untild.check('ready', { objects: [identity(object)] })).body;
  const wait = async (objects) => (await untild.wait('ready', { objects: objects.map(identity), timeout: 200 })).body;

  async function change({ name, object, patch, subresource }) {
    if (!patch) return lab.create(object);
    const changes = typeof patch === 'function' ? patch(name) : patch;
    const path = [await lab.pathOf(object), subresource].filter(Boolean).join('/');
    return lab.api('PATCH', path, changes, { contentType: 'application/strategic-merge-patch+json' });
  }

  beforeAll(async () => {
    // Without a cgroup for each pod, the kubelet crashes on a resize.
    lab = await startNode({ kubeletSettings: { cgroupsPerQOS: true } });
    for (const image of [OLD, NEW]) await lab.pushImage(image);
    untild = await lab.startUntild();
    const needed = rows.flatMap(({ name, needs }) => needs?.(name) ?? []);
    const edited = rows.filter(({ patch }) => patch);
    for (const object of [...FIXTURES, ...needed, ...edited.map(({ object }) => object)]) await lab.create(object);
    const ready = edited.filter(({ isUnready }) => !isUnready).map(({ object }) => object);
    expect(await wait([...FIXTURES, ...needed, ...ready])).toMatchObject({ ok: true });
    await sleep(OLD_EDIT_MS);

    await lab.freezeControllers();
    await lab.freezeKubelet();
    for (const row of rows) {
      await change(row);
      row.atOnce = await look(row);
    }
    await sleep(OLD_EDIT_MS);
    for (const row of rows) row.later = await look(row);
    lab.thawKubelet();
    lab.thawControllers();
  }, 400_000);
  afterAll(() => lab?.stop());

  it('has a row for each kind that the server lists, or a reason why not', async () => {
    const { groups } = await lab.api('GET', '/apis');
    const roots = ['/api/v1', ...groups.map(({ preferredVersion }) => `/apis/${preferredVersion.groupVersion}`)];
    const resources = (await Promise.all(roots.map((root) => lab.api('GET', root)))).flatMap((list) => list.resources);
    const served = new Set(resources.filter(({ verbs }) => verbs.includes('list')).map(({ kind }) => kind));
    expect([...Object.keys(ROWS), ...Object.values(WITHOUT_ROW).flat()].sort()).toEqual([...served].sort());
  });

  describe.each(rows)('$title', (row) => {
    it('neither passes nor fails while nothing has acted on it', () => {
      expect(row.atOnce.outcome, row.atOnce.msg).toBe('pending');
      expect(row.later.outcome, row.later.msg).toBe(row.byTime ? 'satisfied' : 'pending');
    });
    it('passes after the thaw', { timeout: 210_000 }, async () => {
      const { ok, msg } = await wait([row.object]);
      expect(ok, msg).toBe(true);
    });
  });
});
