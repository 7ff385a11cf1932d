import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { VALIDATE_MODULES } from '../lab/ansible.js';
import { tempDir } from '../lab/cleanup.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { run } from '../lab/processes.js';
import { ROOT } from '../package/checkout.js';

needs('ansible-lint')('ansible-lint', () => {
  it('finds nothing in playbooks/ but the fault that is planted there', { timeout: 300_000 }, async () => {
    const { dir } = tempDir('lint');
    for (const path of ['playbooks', '.ansible-lint']) cpSync(join(ROOT, path), join(dir, path), { recursive: true });
    const namespace = join(dir, '.ansible/collections/ansible_collections/untild');
    mkdirSync(namespace, { recursive: true });
    symlinkSync(join(dir, 'playbooks'), join(namespace, 'untild'));
    writeFileSync(join(dir, 'playbooks/roles/untild_wait/tasks/planted.yml'), '---\n- ansible.builtin.ping:\n');
    const files = readdirSync(join(dir, 'playbooks'), { recursive: true }).filter((file) => /\.ya?ml$/.test(file));
    const argv = ['ansible-lint', '--nocolor', '--format=pep8', ...files.map((file) => `playbooks/${file}`)];
    const { stdout, output } = await run(argv, { cwd: dir, env: cleanEnvironment({ HOME: dir, LC_ALL: 'C.UTF-8' }) });
    expect(stdout.trim().split('\n'), output).toEqual([expect.stringMatching(/planted\.yml:2.* name\[missing\]/)]);
  });
});

// ansible-test would first download pip and this program's libraries. Debian has them.
needs('validate-modules')("ansible-test's validate-modules", () => {
  it('misses only a licence', async () => {
    const { dir } = tempDir('sanity');
    const collection = 'ansible_collections/untild/untild';
    cpSync(join(ROOT, 'playbooks'), join(dir, collection), { recursive: true });
    const argv = [...VALIDATE_MODULES, '--format=json', '--arg-spec', `--collection=${collection}`, 'plugins/modules'];
    const env = cleanEnvironment({ HOME: dir, LC_ALL: 'C.UTF-8', ANSIBLE_COLLECTIONS_PATH: dir });
    const { stdout, stderr } = await run(argv, { cwd: join(dir, collection), env });
    expect(stderr).toBe('');
    const errors = Object.values(JSON.parse(stdout)).flatMap((file) => file.errors);
    expect(new Set(errors.map(({ code }) => code)), stdout).toEqual(new Set(['missing-gplv3-license']));
  });
});
