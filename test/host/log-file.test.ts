import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readRecentInFile } from '../../src/host/log-file.js';
import { tempDir } from '../lab/cleanup.js';

function newPath() {
  const { dir, remove } = tempDir('log');
  onTestFinished(remove);
  return join(dir, 'kubelet.log');
}

function logWith(...lines) {
  const file = newPath();
  writeFileSync(file, lines.map((line) => `${line}\n`).join(''));
  return file;
}

describe("a kubelet's log file", () => {
  it('gives its recent lines, the newest first, in whatever time zone they were written', async () => {
    const file = logWith(
      'E1231 23:59:00.000000     812 a.go:1] last year',
      'E0501 23:50:00.000000     812 a.go:1] too old',
      'E0501 23:59:50.000000     812 a.go:1] before midnight',
      '\tthe rest of a long message',
      'I0502 00:00:10.000000     812 a.go:1] newest',
    );
    const { mtimeMs } = statSync(file);
    expect(await readRecentInFile(file, 300)).toEqual([
      { at: mtimeMs, text: 'newest' },
      { at: mtimeMs - 20_000, text: 'before midnight' },
    ]);
  });

  it('is not taken for a quiet one if it is missing, a pipe, or in another format', async () => {
    const pipe = newPath();
    execFileSync('mkfifo', [pipe]);
    await expect(readRecentInFile(newPath(), 300)).rejects.toThrow(/ENOENT.*kubelet.log/);
    await expect(readRecentInFile(pipe, 300)).rejects.toThrow(/kubelet.log is not a regular file/);
    await expect(readRecentInFile(logWith('{"msg":"hi"}'), 300)).rejects.toThrow(
      /no line in the kubelet's text format/,
    );
  });
});
