import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { condition, crd } from '../lab/objects.js';
import { KUBERNETES_VERSIONS } from '../lab/programs.js';
import { metric, requestsOf } from '../lab/observe.js';
import { OK, useLab } from './support.js';

const HELD = { finalizers: ['example.com/hold'] };

describe('resource', () => {
  const lab = useLab();
  let namespace;
  const custom = (kind, name, { status, spec = {}, ...metadata } = {}) =>
    lab.cluster.create({
      apiVersion: 'example.com/v1',
      kind,
      metadata: { name, namespace, ...metadata },
      spec,
      status,
    });
  beforeAll(() => lab.cluster.create(crd('example.com', 'Machine', { shortNames: ['ma'] })));
  beforeEach(async () => (namespace = await lab.cluster.namespace()));

  it.each(['Machine', 'machines', 'MA', 'machines.example.com', 'machine.v1.example.com'])(
    'finds the kind as %s',
    async (kind) => {
      await custom('Machine', 'm');
      expect((await lab.untild.check('resource', { kind, namespace })).body.matched).toEqual([
        { kind: 'Machine', name: 'm', namespace, after: 0 },
      ]);
    },
  );

  it('does not take a condition of generation 1 for generation 2', async () => {
    const made = await custom('Machine', 'm', {
      status: { conditions: [condition('Ready', true, { observedGeneration: 1 })] },
    });
    const params = { kind: 'Machine', namespace, name: 'm', for: 'condition=Ready' };
    expect(await lab.look('resource', params)).toEqual(OK);
    await lab.cluster.patch(made, { spec: { size: 2 } });
    const { status, body } = await lab.untild.check('resource', params);
    expect([status, body.msg]).toEqual([412, expect.stringMatching(/generation 1, .* generation 2/)]);
  });

  it('needs exact_count to wait for a shrink from 5 to 3', async () => {
    const machines = await Promise.all([1, 2, 3, 4, 5].map((n) => custom('Machine', `m${n}`, HELD)));
    expect(await lab.look('resource', { kind: 'ma', namespace, min_count: 3 })).toEqual(OK);
    const { reply, says } = await lab.open('resource', { kind: 'ma', namespace, exact_count: 3 }, /TooMany/);
    for (const machine of machines.slice(3)) await lab.cluster.remove(machine);
    await says(/TooMany.*m4: Terminating.*m5: Terminating/);
    for (const machine of machines.slice(3)) await lab.cluster.patch(machine, { metadata: { finalizers: null } });
    expect((await reply).body).toMatchObject({ ok: true, total: 3 });
  });

  it('counts a VolumeAttachment that is still being deleted, and names its finalizer', async () => {
    const attach = (name, nodeName) =>
      lab.cluster.create({
        apiVersion: 'storage.k8s.io/v1',
        kind: 'VolumeAttachment',
        metadata: { name, ...HELD },
        spec: { attacher: 'csi.example.com', nodeName, source: { persistentVolumeName: name } },
      });
    const [mine] = await Promise.all([attach('mine', 'n1'), attach('other', 'n2')]);
    await lab.cluster.remove(mine);
    const params = { kind: 'volumeattachments', for: 'delete', where: 'self.spec.nodeName == "n1"' };
    const { reply, says } = await lab.open('resource', params, /mine: Terminating/);
    await says(/example.com\/hold/);
    await lab.cluster.patch(mine, { metadata: { finalizers: null } });
    expect((await reply).body).toMatchObject({ ok: true, msg: expect.stringContaining('seen to go') });
  });

  it('says so when what should be gone was never seen', async () => {
    const { body } = await lab.untild.wait('resource', { kind: 'cm', namespace, name: 'typo', for: 'delete' });
    expect(body).toMatchObject({ ok: true, msg: expect.stringContaining('none was ever seen') });
  });

  it('refuses for=delete with no namespace once the kind turns out to have them', async () => {
    const { status, body } = await lab.untild.wait('resource', { kind: 'Machine', name: 'm', for: 'delete' });
    expect([status, body.msg]).toEqual([400, expect.stringMatching(/^namespace: /)]);
  });

  it('waits for a CRD that arrives mid-wait, and outlives its removal and return', async () => {
    const params = { kind: 'gadgets', namespace, name: 'g', until: 'self.spec.on' };
    const { reply, says } = await lab.open('resource', params, /KindNotServed/);
    const definition = await lab.cluster.create(crd('example.com', 'Gadget'));
    await custom('Gadget', 'g', { spec: { on: false } });
    await says(/UntilFalse/);
    await lab.cluster.remove(definition);
    await says(/KindNotServed/);
    await eventually(() => lab.cluster.create(crd('example.com', 'Gadget')));
    await eventually(() => custom('Gadget', 'g', { spec: { on: true } }));
    expect((await reply).status).toBe(200);
  });

  it('takes a missing kind for gone only when told to, and never a kind that is served at another version', async () => {
    const gone = { for: 'delete', namespace, missing_kind_ok: true };
    const { body } = await lab.untild.check('resource', { kind: 'Machin', for: 'delete', namespace });
    expect(body).toMatchObject({ reason: 'KindNotServed', msg: expect.stringContaining('did you mean "machine"') });
    expect(await lab.look('resource', { kind: 'Sprocket', ...gone })).toEqual(OK);
    expect(await lab.look('resource', { kind: 'Sprocket', namespace, missing_kind_ok: true })).toEqual([
      412,
      'KindNotServed',
    ]);
    expect(await lab.look('resource', { kind: 'Machine', api_version: 'example.com/v1beta1', ...gone })).toEqual([
      412,
      'KindNotServed',
    ]);
    expect(await lab.look('resource', { kind: 'machines.v2.example.com', ...gone })).toEqual([412, 'KindNotServed']);
  });

  it('polls a kind that cannot be watched', async () => {
    const watches = () => requestsOf(lab.untild, 'watch');
    await eventually(async () => (await metric(lab.untild, 'untild_watches')) === 0);
    const before = await watches();
    const { status, body } = await lab.untild.wait('resource', {
      kind: 'componentstatuses',
      name: 'etcd-0',
      until: 'self.conditions[0].status == "True"',
      stable_for: 2,
      timeout: 30,
    });
    expect([status, body.matched]).toEqual([
      200,
      [{ kind: 'ComponentStatus', name: 'etcd-0', after: expect.any(Number) }],
    ]);
    expect(await watches()).toBe(before);
  });

  it('ends a wait whose expression is too costly, and no other', async () => {
    const made = await custom('Machine', 'm', { spec: { list: Array.from({ length: 200 }, (_, index) => index) } });
    const params = { kind: 'Machine', namespace, name: 'm' };
    const { reply } = await lab.open('resource', { ...params, until: 'has(self.spec.done)' }, /UntilFalse/);
    const until = `${[...'abcde'].map((name) => `self.spec.list.all(${name}, `).join('')}true)))))`;
    const costly = await lab.untild.wait('resource', { ...params, until });
    expect([costly.status, costly.body.reason]).toEqual([400, 'ExpressionTooCostly']);
    await lab.cluster.patch(made, { spec: { done: true } });
    expect((await reply).status).toBe(200);
  });

  describe('on a Secret', () => {
    const VALUE = 'hunter2-very-secret';
    const ENCODED = Buffer.from(VALUE).toString('base64');
    const apply = (stringData) =>
      lab.cluster.kubectl(['apply', '-f', '-'], {
        input: JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's', namespace }, stringData }),
      });

    it('reveals no value, by a get, a list or a watch', async () => {
      await apply({ password: VALUE, empty: '' });
      const everything = { kind: 'secret', namespace, fields: { all: '{.*}', deep: '{..*}', keys: '.dataKeys' } };
      const { reply } = await lab.open(
        'resource',
        { ...everything, name: 's', until: '"token" in self.dataKeys' },
        /UntilFalse/,
      );
      await apply({ password: VALUE, empty: '', token: VALUE });
      const replies = [
        await reply,
        await lab.untild.check('resource', everything),
        await lab.untild.check('resource', { ...everything, name: 's' }),
      ];
      for (const { body } of replies) expect(body.matched[0].fields.keys).toEqual(['password', 'token']);
      const sneaky = { kind: 'secrets', namespace, until: `self.exists(k, k == "da" + "ta")` };
      expect(await lab.look('resource', sneaky)).toEqual([412, 'UntilFalse']);
      const shown = [
        ...replies.map(({ text }) => text),
        (await lab.untild.get('/v1/waits')).text,
        JSON.stringify(lab.untild.logs),
      ].join();
      expect(shown).not.toMatch(new RegExp(`${VALUE}|${ENCODED}`));
    });

    it.each([
      { until: 'has(self.data.password)' },
      { until: '!has(self.data)' },
      { fail_when: 'self["data"].size() == 0' },
      { where: '"data" in self' },
      { for: 'jsonpath={.data.password}' },
      { fields: { value: '{..data}' } },
      { kind: 'secrets.v1.', fields: { value: "['data']" } },
    ])('refuses %j, and points to dataKeys', async (params) => {
      const { status, body } = await lab.untild.check('resource', { kind: 'Secret', namespace, ...params });
      expect([status, body.msg]).toEqual([400, expect.stringContaining('dataKeys')]);
    });
  });
});

for (const version of KUBERNETES_VERSIONS) {
  needs(`kubernetes-${version}`)(`a broken aggregated API on Kubernetes ${version}`, () => {
    const lab = useLab({ version });

    it('spoils no other kind, and keeps a kind that it might hold from counting as gone', async () => {
      const spec = { group: 'metrics.example.com', version: 'v1', groupPriorityMinimum: 100, versionPriority: 1 };
      await lab.cluster.create({
        apiVersion: 'apiregistration.k8s.io/v1',
        kind: 'APIService',
        metadata: { name: 'v1.metrics.example.com' },
        spec: { ...spec, insecureSkipTLSVerify: true, service: { namespace: 'default', name: 'absent' } },
      });
      const gone = { for: 'delete', namespace: 'default', missing_kind_ok: true };
      const said = async () => (await lab.untild.check('resource', { kind: 'Sample', ...gone })).body.msg;
      await expect.poll(said, { timeout: 20_000 }).toContain('metrics.example.com, which does not answer');
      expect(await lab.look('resource', { kind: 'svc', name: 'kubernetes', for: 'create' })).toEqual(OK);
      expect(await lab.look('resource', { kind: 'samples.other.example.com', ...gone })).toEqual(OK);
      expect(await lab.look('api-ready', { group: 'metrics.example.com/v1' })).toEqual([412, 'KindNotServed']);
    });
  });
}
