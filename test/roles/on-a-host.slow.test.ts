import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MITOGEN, runPlaybook } from '../lab/ansible.js';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { listen } from '../lab/ports.js';
import { mustRun } from '../lab/processes.js';
import { ansiblePlaybook, oldPython } from '../lab/programs.js';
import { startSshHost } from '../lab/sshd.js';
import { ROOT } from '../package/checkout.js';
import { commandLinesWith, killSupervisor, PATIENCE, said, say, wait } from './tasks.js';

const SECRET = 'made-up-7f3a9c';
const ADMIN = { check: 'api-ready', kubeconfig: '/etc/kubernetes/admin.conf' };
const SSH_PORT = { check: 'tcp', host: '127.0.0.1', port: 22, contains: 'SSH' };

/** The task, and then a line with its outcome. */
const told = (args, keywords) => [
  wait(args, { register: 'done', ignore_errors: true, ...keywords }),
  say('{{ "failed" if done is failed else "ok" }}: {{ done.msg }}'),
];

needs(
  'kubernetes-1.34',
  'namespaces',
  'ansible-2.14',
  'ansible-2.20',
  'sshd',
  'ssh',
  'sudo',
  'setfacl',
  'busybox',
)("the collection's tarball, and a host behind SSH", { timeout: 300_000 }, () => {
  const { dir } = tempDir('tarball');
  let cluster, tarball;

  beforeAll(async () => {
    cluster = await startCluster();
    await mustRun(['npm', 'run', 'build:collection', '--', dir], { cwd: ROOT });
    tarball = join(dir, readdirSync(dir)[0]);
    // Real programs: one asks for a newer glibc than any, one for a missing loader, and one says it is for IBM Z.
    const program = readFileSync('/bin/true');
    writeFileSync(join(dir, 'new'), program.toString('latin1').replace('GLIBC_2.34', 'GLIBC_9.99'), 'latin1');
    writeFileSync(join(dir, 'loaderless'), program.toString('latin1').replace('ld-linux', 'no-linux'), 'latin1');
    program.writeUInt16LE(22, 18);
    writeFileSync(join(dir, 'foreign'), program);
  }, 600_000);
  afterAll(() => cluster?.stop());

  describe.each(['2.14', '2.20'])('on ansible-core %s', (version) => {
    const collections = join(dir, version);
    const installed = join(collections, 'ansible_collections/untild/untild');
    let host;
    const sh = (script) => mustRun(['sh', '-ec', script], { prefix: host.prefix });

    beforeAll(async () => {
      const galaxy = join(dirname(await ansiblePlaybook(version)), 'ansible-galaxy');
      const env = cleanEnvironment({ HOME: dir, LC_ALL: 'C.UTF-8' });
      await mustRun(['unshare', '--net', galaxy, 'collection', 'install', '-p', collections, tarball], { env });
      host = await startSshHost();
      await host.admit(cluster.port);
      cluster.writeKubeconfig({ path: host.outsidePath(ADMIN.kubeconfig) });
    }, 240_000);
    afterAll(() => host?.stop());

    function play(tasks, { names = ['node-1'], hosts = 'all', env, ...options } = {}) {
      const file = join(tempDir('play').dir, 'play.yml');
      writeFileSync(file, JSON.stringify([{ hosts, gather_facts: false, tasks: tasks.flat() }]));
      const inventory = { all: { hosts: Object.fromEntries(names.map((name) => [name, host.variables])) } };
      const variables = { ANSIBLE_COLLECTIONS_PATH: collections, ...env };
      return runPlaybook(file, { version, remote: true, inventory, env: variables, ...options });
    }
    /** A lease is open in its wait, and in the call that follows that wait. */
    const openLeases = async () => (await host.run(['sh', '-c', 'ls -l /proc/*/fd'])).stdout.match(/lease$/gm);
    async function serve(server) {
      const { port, close } = await listen(server);
      onTestFinished(close);
      return port;
    }
    /** Each case is a task's options, its keywords, and what it must say. */
    async function expectOutcomes(cases, options) {
      const { output } = await play(
        cases.map(([args, keywords]) => told(args, keywords)),
        options,
      );
      expect(said(output), output).toEqual(cases.map(([, , pattern]) => expect.stringMatching(pattern)));
      return output;
    }

    it('copies the single file once for forks that share a host, in check mode and with no change', async () => {
      const { output, recap } = await play([wait(SSH_PORT, { become: true })], {
        names: ['a', 'b', 'c'],
        vars: { untild_run_on: 'host', untild_url: 'not used, since the task runs on the host' },
        args: ['--check', '-vvv'],
      });
      expect(Object.values(recap), output).toEqual(Array(3).fill(expect.objectContaining({ ok: 1, changed: 0 })));
      expect(output.match(/ PUT \S+bin\/untild TO /g)).toHaveLength(1);
      expect(output).not.toContain('waiting:');
      expect(await sh('stat -c "%U %a" /home/root/.cache/untild /home/root/.cache/untild/*/*')).toBe(
        'root 700\nroot 700\n',
      );
      for (const role of readdirSync(join(installed, 'roles'))) {
        expect(existsSync(join(installed, 'roles', role, 'README.md'))).toBe(true);
      }
    });

    it('starts a service on the controller from the same file', async () => {
      const role = { name: 'untild.untild.untild_service', apply: { delegate_to: 'localhost' } };
      const { code, output } = await play([
        { include_role: role, vars: { untild_service_listen: '127.0.0.1:0', untild_service_lifetime: 120 } },
        { include_role: role, vars: { untild_service_state: 'stopped' } },
      ]);
      expect(code, output).toBe(0);
    });

    it('runs a playbook by name, with the same file', async () => {
      await cluster.create(node(`up-${version}`));
      const { code, output } = await runPlaybook('untild.untild.with_roles', {
        version,
        vars: { untild_service_listen: '127.0.0.1:0', untild_service_lifetime: 120, wait_seconds: 20 },
        env: { ANSIBLE_COLLECTIONS_PATH: collections, KUBECONFIG: cluster.kubeconfig },
      });
      expect(code, output).toBe(0);
    });

    it("asks the machine that run_on names, with that machine's files and ports", async () => {
      const answering = (status) => http.createServer((_request, response) => response.writeHead(status).end());
      const port = await serve(answering(200));
      await host.admit(await serve(answering(503)), port);
      const health = { check: 'http', url: `http://127.0.0.1:${port}/healthz`, timeout: 0 };

      mkdirSync(host.outsidePath('/etc/etcd'));
      const { ca, issue } = createAuthority(host.outsidePath('/etc/etcd'));
      const [client, tls] = [issue(), { ...issue(), ca, requestCert: true }];
      for (const [name, pem] of Object.entries({ ca, ...client })) {
        writeFileSync(host.outsidePath(`/etc/etcd/${name}`), pem);
      }
      await host.admit(await serve(https.createServer(tls, (_request, response) => response.end())), 2379);
      const files = { ca_file: '/etc/etcd/ca', cert_file: '/etc/etcd/cert', key_file: '/etc/etcd/key' };
      const credentials = { etcd: { target: 'https://127.0.0.1:2379', ...files } };
      const etcd = { check: 'http', url: 'https://127.0.0.1:2379/health', credential: 'etcd', credentials };

      const there = { delegate_to: 'node-1', become: true };
      const refused = /^failed: run_on: the task is delegated to node-1/;
      await expectOutcomes(
        [
          [health, there, refused],
          [{ check: 'any', checks: [{ ...SSH_PORT, host: 'db,localhost' }] }, there, refused],
          [{ check: 'systemd-unit', unit: 'kubelet' }, there, refused],
          [{ ...health, run_on: 'host' }, there, /^failed: .*it answers 503, not 200$/],
          [{ ...health, run_on: 'controller' }, there, /^ok: .*\(looked on the controller\)$/],
          // The collection's own file needs no Node.
          [health, { environment: { PATH: '/nowhere' } }, /^ok: /],
          [
            { ...ADMIN, run_on: 'controller', timeout: 0 },
            there,
            /admin.conf does not exist \(looked on the controller\)$/,
          ],
          [{ ...ADMIN, run_on: 'host' }, there, /^ok: /],
          [
            { check: 'api-ready', run_on: 'host' },
            { ...there, environment: { K8S_AUTH_KUBECONFIG: ADMIN.kubeconfig } },
            /^ok: /,
          ],
          [{ ...ADMIN, run_on: 'host', timeout: 0 }, { ...there, become_user: 'app' }, /cannot be read \(EACCES\)$/],
          [{ ...etcd, run_on: 'host' }, there, /^ok: /],
        ],
        { hosts: 'localhost' },
      );
      expect(await sh('stat -c %U /home/app/.cache/untild/*/untild')).toBe('app\n');
    });

    it("says why the single file can't run, mends a damaged copy, and prefers the host's own untild", async () => {
      await sh(`
          mkdir /run/noexec /run/own /run/old && mount -t tmpfs -o noexec,mode=755 tmpfs /run/noexec
          mkdir -m 777 /run/open
          cp /home/root/.cache/untild/*/untild /run/own
          printf '#!/bin/sh\\necho 0.0.1\\n' >/run/old/untild && chmod +x /run/old/untild
          truncate -s 1000 /home/root/.cache/untild/*/untild`);
      const path = (folder) => ({ environment: { PATH: `${folder}:/usr/bin:/bin` } });
      const cache = (folder) => ({ environment: { XDG_CACHE_HOME: folder } });
      const foreign = { ...SSH_PORT, single_file: join(dir, 'foreign') };
      await expectOutcomes(
        [
          [foreign, {}, /^failed: on node-1: the single file is for the architecture Linux s390x/],
          [{ ...SSH_PORT, single_file: join(dir, 'new') }, {}, /glibc or libstdc\+\+ is too old.*GLIBC_9.99/],
          [{ ...SSH_PORT, single_file: join(dir, 'loaderless') }, {}, /needs glibc, which this host lacks$/],
          [SSH_PORT, cache('/run/noexec'), /mounted noexec/],
          [SSH_PORT, cache('/run/open'), /another user can write to \/run\/open/],
          [foreign, path('/run/own'), /^ok: /],
          [SSH_PORT, path('/run/old'), /^ok: /],
        ],
        // Without pipelining, Ansible sends each call of the module as a file.
        { vars: { untild_run_on: 'host', ansible_become: true }, env: { ANSIBLE_PIPELINING: '0' } },
      );
    });

    it('reads and copies the single file again only after a change, even one that keeps its size and time', async () => {
      const { dir: own, remove } = tempDir('single-file');
      onTestFinished(remove);
      const file = join(own, 'untild');
      copyFileSync(join(installed, 'bin/untild'), file);
      const cache = host.outsidePath('/run/noted/untild');
      const task = wait(
        { ...SSH_PORT, run_on: 'host', single_file: file },
        { become: true, environment: { XDG_CACHE_HOME: '/run/noted' } },
      );
      // Each side writes a note whenever it has read the file, so the notes' times show who has.
      const notes = `find ${own}/ansible-local-*/ ${cache}/*/ -maxdepth 1 -type f -size 1 -printf '%T@ '`;
      const sayNotes = say(`{{ lookup('pipe', ${JSON.stringify(notes)}) }}`);
      const onController = (shell) => ({ shell, delegate_to: 'localhost' });
      // The tenth byte of a program is padding, so it would still run.
      const alter = (path) =>
        onController(
          `f=$(echo ${path}); t=$(stat -c %y $f); echo | dd of=$f bs=1 seek=9 conv=notrunc; touch -d "$t" $f`,
        );
      const bootId = '/proc/sys/kernel/random/boot_id';
      const reboot = { shell: `echo another >/run/boot && mount --bind /run/boot ${bootId}`, become: true };
      onTestFinished(() => host.run(['umount', bootId]));

      const { code, output } = await play(
        [
          [task, sayNotes, task, sayNotes],
          [reboot, task, sayNotes],
          [alter(`${cache}/*/untild`), task, onController(`cmp ${file} ${cache}/*/untild`)],
          [alter(file), task, onController(`cmp ${file} ${cache}/$(sha256sum <${file} | cut -c-64)/untild`)],
        ],
        { args: ['-vvv'], env: { ANSIBLE_LOCAL_TEMP: own } },
      );
      expect(code, output).toBe(0);
      const [first, second, rebooted] = said(output).map((times) => times.trim().split(' '));
      expect(first).toHaveLength(2);
      expect(second).toEqual(first);
      expect(rebooted).toEqual([first[0], expect.not.stringContaining(first[1])]);
      expect(output.split(` PUT ${file} TO `).length - 1).toBe(3);
    });

    it('takes ~, $HOME and a relative path for the home of the user that it runs as', async () => {
      const cache = (folder) => ({ become: true, environment: { XDG_CACHE_HOME: folder, HOME: '/home/deploy' } });
      const args = { ...SSH_PORT, run_on: 'host' };
      await expectOutcomes([
        ...['~/.cache', '$HOME/.cache', '${HOME}/.cache', '.cache'].map((folder) => [args, cache(folder), /^ok: /]),
        [args, cache('$UNSET/cache'), /^failed: on node-1: XDG_CACHE_HOME: /],
      ]);
      expect(await sh('find /home -name "[~$]*"; ls -d /home/*/.cache/untild')).not.toMatch(/[~$]|deploy/);
    });

    /** Starts a play whose first task waits for `port`, and resolves once that has shown progress. */
    async function startWaiting(port, { after = [], ...options } = {}) {
      let output = '';
      const args = { check: 'tcp', host: '127.0.0.1', port, run_on: 'host' };
      const tasks = [told(args, { become: true, environment: { WAIT: host.dir } }), ...after];
      const played = play(tasks, { ...options, onOutput: (text) => (output += text) });
      const shown = eventually(() => /^waiting: \[node-1\] 0 of 1 ports open/m.test(output), PATIENCE);
      await Promise.race([shown, played]);
      expect(output).toContain('waiting:');
      return { played };
    }
    async function expectEndWhenKilled(options) {
      const { played } = await startWaiting(1, options);
      await killSupervisor(`WAIT=${host.dir}`);
      const { output } = await played;
      expect(said(output), output).toEqual([expect.stringContaining('the wait is gone: it was killed')]);
    }

    it('ends untild when the Python in the background is killed', () => expectEndWhenKilled());

    // These two need the older Ansible.
    if (version === '2.14') {
      needs('python-3.6')('with Python 3.6', () => {
        it('copies the single file, waits, and reads kubeconfigs without PyYAML', async () => {
          await sh(`echo 'current-context: another' >/run/another`);
          const environment = { KUBECONFIG: `${ADMIN.kubeconfig}:/run/another` };
          const vars = { ansible_python_interpreter: await oldPython(), ansible_become: true, untild_run_on: 'host' };
          const cases = [
            [ADMIN, { environment: { XDG_CACHE_HOME: '~/old-python' } }, /^ok: /],
            [{ check: 'api-ready' }, { environment }, /^failed: on node-1: context: .*has another/],
          ];
          await expectOutcomes(cases, { vars });
          await expectEndWhenKilled({ vars });
        });
      });

      needs('mitogen')('under Mitogen', () => {
        /** The host's processes, zombies included, that are left of Mitogen or of a wait. */
        const leftovers = async () => (await sh('ps -eo comm,args')).match(/^(python|mitogen|untild|sudo).*/gm);

        it('shows progress, passes and fails as any user, and leaves nothing running', async () => {
          await sh(`install -o deploy ${ADMIN.kubeconfig} /home/deploy/own.conf`);
          const port = 2381;
          const admin = { ...ADMIN, run_on: 'host' };
          const after = [
            told({ ...admin, kubeconfig: 'own.conf' }, { environment: { XDG_CACHE_HOME: '~/mitogen' } }),
            told({ ...admin, timeout: 0 }, { become: true, become_user: 'app' }),
            told(
              { check: 'api-ready', run_on: 'host' },
              { become: true, environment: { KUBECONFIG: ADMIN.kubeconfig } },
            ),
            told({ check: 'api-ready', run_on: 'host', timeout: 0 }, { become: true }),
          ];
          const { played } = await startWaiting(port, { after, env: MITOGEN });
          expect(await leftovers()).toContainEqual(expect.stringContaining('mitogen:'));
          await host.admit(cluster.port, port);
          const { output } = await played;
          const expected = [/^ok: /, /^ok: /, /^failed: .*EACCES/, /^ok: /, /^failed: .*config does not exist/];
          expect(said(output), output).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
          await expect.poll(leftovers, PATIENCE).toBeNull();
        });

        it('runs waits that share a host side by side', async () => {
          const args = { check: 'tcp', host: '127.0.0.1', port: 2380, run_on: 'host' };
          const names = ['a', 'b', 'c'];
          const played = play([wait(args, { become: true })], { names, env: MITOGEN });
          // Calls that took turns would let leases run out.
          await expect.poll(openLeases, PATIENCE).toHaveLength(2 * names.length);
          await host.admit(cluster.port, 2380);
          expect((await played).code).toBe(0);
        });

        it('ends untild when the Python in the background is killed', () => expectEndWhenKilled({ env: MITOGEN }));
      });
    }

    it('shows progress, keeps secrets out of the process list, and ends with a lost connection', async () => {
      const mark = `MARK=${host.dir}`;
      const credentials = { web: { target: '127.0.0.1', token: SECRET } };
      const args = { check: 'http', url: 'http://127.0.0.1:1/', contains: SECRET, credential: 'web', credentials };
      const keywords = { become: true, environment: { MARK: host.dir, TMPDIR: '/run/scratch' } };
      await sh('mkdir /run/scratch');
      let output = '';
      const played = play([wait({ ...args, run_on: 'host', timeout: '1h' }, keywords)], {
        args: ['-vvv'],
        onOutput: (text) => (output += text),
      });
      await eventually(() => /^waiting: \[node-1\] 0 of 1 URLs answer.*ConnectionRefused/m.test(output), PATIENCE);
      expect(commandLinesWith(mark)).toContainEqual(expect.stringContaining('untild wait --stdin'));
      expect(await sh('ps -efww')).not.toContain(SECRET);

      // Between two calls, only the lease would end it, a minute later.
      await expect.poll(openLeases, PATIENCE).toHaveLength(2);
      await host.disconnect();
      expect((await played).recap['node-1'], output).toMatchObject({ ok: 0, unreachable: 1 });
      await eventually(() => commandLinesWith(mark).length === 0, PATIENCE);
      expect(await sh('ls /run/scratch')).not.toContain('untild-');
      expect(output).not.toContain(SECRET);
    });
  });
});
