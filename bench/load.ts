import { eventually } from '../test/lab/eventually.js';
import { metric } from '../test/lab/observe.js';
import { atRate, inParallel } from './measure.js';
import { nameOf } from './nodes.js';

const RATE = 200;
/** The load shares the machine with untild, so it spares itself the whole node in each reply. */
const BRIEFLY = { headers: { accept: 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1' } };
const KEYS = ['bench/a', 'bench/b'];

/**
 * Keeps two waits open on each node, each for the next value of an annotation of its own, and one on all nodes.
 * An answer is wrong if it is no 200, names another node, or comes before its change was sent.
 */
export async function openWaits(cluster, untild, nodes, round) {
  const slots = [];
  const wrong = [];
  const ended = [];
  let closing = false;
  let used = 0;

  function open(slot) {
    const name = nameOf(slot % nodes);
    const key = `${KEYS[Math.floor(slot / nodes)]}-${round}`;
    const wait = { name, key, value: (slots[slot]?.value ?? 0) + 1 };
    slots[slot] = wait;
    wait.answered = untild.wait('node-annotations', { name, annotation: `${key}=${wait.value}`, timeout: '1h' }).then(
      ({ status, body }) => {
        const at = performance.now();
        if (closing) return;
        if (status !== 200 || !wait.sent || body.matched[0].name !== name) wrong.push(body.msg);
        if (wait.renew) open(slot);
        else ended.push(slot);
        return at;
      },
      (error) => void (closing || wrong.push(error.message)),
    );
  }
  const annotate = (name, key, value) =>
    cluster.api('PATCH', `/api/v1/nodes/${name}`, { metadata: { annotations: { [key]: String(value) } } }, BRIEFLY);
  const verdicts = () => untild.logs.filter(({ msg }) => msg === 'verdict changed').length;

  // It asks for one node too many, so that it stays open however many pass.
  untild
    .wait('node-annotations', { min_count: nodes + 1, annotation: `${KEYS[0]}-${round}`, timeout: '1h' })
    .catch(() => {});
  // In batches, as the listen queue of a machine with default limits requires.
  await inParallel(
    0,
    nodes / 250,
    async (batch) => {
      for (let slot = batch * 500; slot < (batch + 1) * 500; slot++) open(slot);
      await eventually(async () => (await metric(untild, 'untild_open_waits')) > (batch + 1) * 500, {
        timeout: 120_000,
        interval: 50,
      });
    },
    1,
  );
  await eventually(() => verdicts() > 2 * nodes, { timeout: 300_000, interval: 200 });

  return {
    wrong,
    /** Changes that end no wait. */
    stir: (count) =>
      atRate(RATE, count, (index) => annotate(nameOf(index % nodes), 'bench/noise', `${round}-${performance.now()}`)),
    /** Changes that each end one wait, which with `renew` is opened again at once. Gives the times to the answers. */
    answer: (count, { renew }) =>
      atRate(RATE, count, async () => {
        const wait = Object.assign(slots[used++ % slots.length], { renew, sent: performance.now() });
        await annotate(wait.name, wait.key, wait.value);
        const stored = performance.now();
        const at = await wait.answered;
        return { fromStored: Math.max(0, at - stored) };
      }),
    /** Opens again the waits that have ended. */
    refill: () => atRate(RATE, ended.length, () => open(ended.pop())),
    /** How many nodes the wait on all of them counts as passing. */
    passedOfAll: async () => (await untild.get('/v1/waits')).body.open.find(({ total }) => total > nodes)?.passed,
    async close() {
      closing = true;
      await untild.stop();
    },
  };
}
