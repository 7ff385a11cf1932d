// What a playbook can depend on in the collection's task, read from a built checkout with the real Ansible.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import yaml from 'js-yaml';
import { runPlaybook } from '../lab/ansible.js';
import { stoppable, tempDir } from '../lab/cleanup.js';
import { startUntild } from '../lab/untild.js';
import { mapValues, typesOf } from './surface.js';

const TOKEN = 'made-up-7f3a9c';

function documented(root) {
  const module = readFileSync(join(root, 'playbooks/plugins/modules/wait.py'), 'utf8');
  const read = (name) => yaml.load(new RegExp(`^${name} = r"""([^]*?)"""`, 'm').exec(module)[1]);
  const outline = ({ type, required = false, default: value = null }) => ({ type, required, default: value });
  return {
    options: mapValues(read('DOCUMENTATION').options, outline),
    returns: mapValues(read('RETURN'), ({ type }) => type),
  };
}

/** Each way to reach untild, and each way to end, as a task's options and its variables. */
function tasksFor({ executable, kubeconfig, server }) {
  const service = { untild_url: server, untild_token: TOKEN };
  return {
    defaults: [{}, service],
    server: [{ server, token: TOKEN, title: 'given', timeout: '90s' }],
    executable: [{ executable, kubeconfig }],
    executable_variable: [{ kubeconfig }, { untild_executable: executable }],
    timeout: [{ name: 'down', timeout: 0.5 }, service],
    error: [{ nmae: 'up' }, service],
  };
}

export async function readTask(root, cluster) {
  const { stop, task } = await stoppable(async (defer) => {
    const { dir, remove } = tempDir('task');
    defer(remove);
    const { namespace, name } = yaml.load(readFileSync(join(root, 'playbooks/galaxy.yml'), 'utf8'));
    mkdirSync(join(dir, 'ansible_collections', namespace), { recursive: true });
    symlinkSync(join(root, 'playbooks'), join(dir, 'ansible_collections', namespace, name));

    const [executable, { kubeconfig }] = [join(root, 'dist/main.js'), cluster];
    writeFileSync(join(dir, 'token'), TOKEN);
    const args = [`--token-file=${join(dir, 'token')}`];
    const untild = await startUntild({ command: [process.execPath, executable], kubeconfig, args });
    defer(untild.stop);

    const calls = Object.entries(tasksFor({ executable, kubeconfig, server: untild.url }));
    const tasks = calls.map(([key, [options, vars = {}]]) => ({
      name: key,
      'untild.untild.wait': { check: 'node-ready', name: 'up', ...options },
      vars,
      register: `of_${key}`,
      ignore_errors: true,
    }));
    const content = `{{ dict(${calls.map(([key]) => `${key}=of_${key}`).join()}) | to_json }}`;
    tasks.push({ copy: { content, dest: join(dir, 'results.json') } });
    writeFileSync(join(dir, 'play.yml'), JSON.stringify([{ hosts: 'all', gather_facts: false, tasks }]));
    const env = { ANSIBLE_COLLECTIONS_PATH: dir, PYTHONDONTWRITEBYTECODE: '1' };
    const { code, output } = await runPlaybook(join(dir, 'play.yml'), { env });
    if (code !== 0) throw new Error(output);

    const results = mapValues(JSON.parse(readFileSync(join(dir, 'results.json'), 'utf8')), (result) => {
      const { changed, failed, msg, reply } = result;
      return { changed, failed, fields: typesOf({ msg, reply }), outcome: reply?.outcome };
    });
    const [defaults, given] = untild.logs
      .filter(({ msg }) => msg === 'wait started')
      .map(({ title, limit }) => ({ title, limit: Math.round(limit / 10) * 10 }));
    return { task: { ...documented(root), results, sent: { defaults, given } } };
  });
  await stop();
  return task;
}
