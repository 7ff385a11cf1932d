import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const docs = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const prose = (file) => readFileSync(file, 'utf8').replace(/```[^]*?```/g, '');
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');
const anchors = (file) => [...prose(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));

it.each(['README.md', 'CHANGELOG.md', 'test/lab/README.md', ...docs.map((name) => `docs/${name}`)])(
  'each link of %s leads somewhere',
  (page) => {
    const from = join(ROOT, page);
    const broken = [...prose(from).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
      const to = path ? join(dirname(from), path) : from;
      return !existsSync(to) || (anchor && !anchors(to).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  },
);

it('the README lists every page', () => {
  const readme = prose(join(ROOT, 'README.md'));
  expect(docs.filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});

it('the README lists every check', () => {
  const readme = prose(join(ROOT, 'README.md'));
  const checks = readdirSync(join(ROOT, 'schemas/checks')).map((name) => name.replace('.json', ''));
  expect(checks.filter((name) => !readme.includes(`\`${name}\``))).toEqual([]);
});

it("the README's figures are those of performance.md", () => {
  const [speed] = /## Speed[^]*?\n## /.exec(prose(join(ROOT, 'README.md')));
  const figures = (text) => text.match(/\d[\d,.]* (ms|s|MB)\b/g);
  expect(figures(prose(join(ROOT, 'docs/performance.md')))).toEqual(expect.arrayContaining(figures(speed)));
});
