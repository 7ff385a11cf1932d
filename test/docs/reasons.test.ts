import { describe, expect, it } from 'vitest';
import { reasons } from '../../src/util/data.js';
import { run } from '../lab/processes.js';
import { UNTILD } from '../lab/untild.js';
import { reasonsInRules, reasonsInSource } from './reasons-in-source.js';

const entries = Object.values(reasons).flatMap((group) => Object.entries(group));

describe('data/reasons.yaml', () => {
  it('has an entry for each reason that untild can give, and for no other of its own', () => {
    const given = new Set([...reasonsInSource(), ...reasonsInRules()]);
    // This one only leads to the cause of TooFew.
    given.delete('NoneMatch');
    const own = entries.filter(([, { copied }]) => !copied).map(([reason]) => reason);
    expect(own.sort()).toEqual([...given].sort());
  });

  it.each(entries)('says once what %s means, and what to do', (reason, entry) => {
    const sentence = expect.stringMatching(/\.$/);
    expect({ copied: true, ...entry }).toEqual({ means: sentence, do: sentence, copied: true });
    expect(entries.filter(([other]) => other === reason)).toHaveLength(1);
  });
});

describe('untild explain', () => {
  const explain = (...args) => run([...UNTILD, 'explain', ...args]);

  it.each(['LeaseNotRenewed', 'leasenotrenewed', 'LeaseNotRenewed:'])('prints the entry for %s', async (word) => {
    expect(await explain(word)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^LeaseNotRenewed: The node still says Ready.*\n\nWhat to do: .*machine\.\n$/),
    });
  });

  it('lists every reason', async () => {
    const { stdout } = await explain();
    expect(stdout.match(/(?<=^ {2}|, )[A-Z]\w+(?=,|$)/gm)).toEqual(entries.map(([reason]) => reason));
  });

  it.each([
    ['ImagePulBackOff', /did you mean "ImagePullBackOff"/],
    ['HealthCheckFailed', /comes from the object's own status/],
    ['constructor', /is not one of untild's reasons/],
  ])('exits 2 on %s', async (word, text) => {
    expect(await explain(word)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(text) });
  });

  it('is offered by a wait that did not pass', async () => {
    const { stderr } = await run([...UNTILD, 'wait', 'pods', 'timeout=0', '--kubeconfig', '/no/such/file']);
    expect(stderr).toContain('run: untild explain NoKubeconfig\n');
  });
});
