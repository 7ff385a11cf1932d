import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isImage, lookupName, parseImage } from '../../src/query/image.js';
import { RequestError } from '../../src/util/errors.js';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 1000 });
const maybe = (...values) => fc.constantFrom(undefined, ...values);
const [A, B] = ['a', 'b'].map((digit) => `sha256:${digit.repeat(64)}`);

const reference = fc.record({
  registry: maybe('docker.io', 'quay.io', 'localhost', 'localhost:5000', 'host:443', 'Registry', '[::1]:5000'),
  path: fc.constantFrom('app', 'library/app', 'team/app', 'team/my-app', 'a/b__c/app.d'),
  tag: maybe('latest', '1', '1.0', 'v1_RC-2', '5000'),
  digest: maybe(A, B),
});
const write = ({ registry, path, tag, digest }) =>
  (registry ? `${registry}/` : '') + path + (tag ? `:${tag}` : '') + (digest ? `@${digest}` : '');

/** As containerd lists it: in full, by digest or by tag. */
function listed({ registry = 'docker.io', path, tag = 'latest', digest }) {
  const full = registry === 'docker.io' && !path.includes('/') ? `library/${path}` : path;
  return write({ registry, path: full, ...(digest ? { digest } : { tag }) });
}

describe('an image reference', () => {
  it('is parsed into the parts that it was written from', () => {
    holds(reference, (parts) => {
      expect(parseImage(write(parts))).toEqual({ ...parts, tag: parts.tag ?? 'latest', text: write(parts) });
    });
  });

  it('matches its own full name, and no other', () => {
    holds(reference, fc.array(reference), (wanted, others) => {
      const near = others.flatMap((other) => Object.keys(other).map((key) => ({ ...wanted, [key]: other[key] })));
      for (const other of [wanted, ...near]) {
        expect(isImage(parseImage(write(wanted)), listed(other), 'containerd')).toBe(listed(other) === listed(wanted));
      }
    });
  });

  it('keeps its meaning in the name that a runtime is asked for', () => {
    holds(reference, (parts) => {
      const name = lookupName(parseImage(write(parts)));
      expect(isImage(parseImage(name), listed(parts), 'containerd')).toBe(true);
    });
  });

  it.each([
    ['app:1', 'quay.io/app:1', 'cri-o', true],
    ['app:1', 'localhost/app:1', 'podman', true],
    ['app:1', 'localhost/app:1', 'cri-o', false],
    ['localhost/app:1', 'localhost/app:1', 'cri-o', true],
    ['app:1', 'quay.io/app:1', 'containerd', false],
    ['app:1', 'quay.io/team/app:1', 'cri-o', false],
    ['docker.io/app:1', 'quay.io/app:1', 'cri-o', false],
    ['index.docker.io/library/app', 'app:latest', 'docker', true],
    [`app@${A}`, `docker-pullable://app@${A}`, 'docker', true],
    ['app', `docker.io/library/app@${A}`, 'containerd', false],
  ])('%s against %s under %s is %s', (wanted, name, runtime, same) => {
    expect(isImage(parseImage(wanted), name, runtime)).toBe(same);
  });

  it.each(['App', 'app:', 'app@', ':1', 'quay.io/', '/app', 'a//b', 'app:1:2', 'https://quay.io/app', 'a b', A])(
    'is not %s',
    (text) => expect(() => parseImage(text)).toThrow(RequestError),
  );

  it('is refused at once however long it is', () => {
    for (const piece of ['a', 'a-', 'a__', 'a.', 'a/']) {
      expect(() => parseImage(`${piece.repeat(170)}!`)).toThrow(RequestError);
    }
  });
});
