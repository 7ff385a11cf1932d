import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runPlaybook } from '../lab/ansible.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { freePort, listen } from '../lab/ports.js';
import { mustRun } from '../lab/processes.js';
import { startUntild, UNTILD, untildClient } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';

const TOKEN = 'made-up-7f3a9c';

for (const version of ['2.14', '2.20']) {
  needs('kubernetes-1.34', 'openssl', `ansible-${version}`)(`on ansible-core ${version}`, { timeout: 180_000 }, () => {
    let cluster, tokenFile;
    beforeAll(async () => {
      cluster = await startCluster();
      await cluster.create(node('up'));
      tokenFile = join(cluster.dir, 'untild-token');
      writeFileSync(tokenFile, TOKEN);
    });
    afterAll(() => cluster?.stop());

    async function serve(...args) {
      const untild = await startUntild({ kubeconfig: cluster.kubeconfig, args });
      onTestFinished(() => untild.stop('SIGKILL'));
      return untild;
    }
    function play(tasks, { env, ...options } = {}) {
      const file = join(tempDir('play').dir, 'play.yml');
      writeFileSync(file, JSON.stringify([{ hosts: 'all', gather_facts: false, tasks }]));
      return runPlaybook(file, { version, ...options, env: { ANSIBLE_ROLES_PATH: `${ROOT}/playbooks/roles`, ...env } });
    }
    const role = (name) => (vars) => ({
      include_role: { name },
      vars: Object.fromEntries(Object.entries(vars).map(([key, value]) => [`${name}_${key}`, value])),
    });
    const [wait, service] = [role('untild_wait'), role('untild_service')];
    const rescued = (task) => ({
      block: [task],
      rescue: [{ debug: { msg: 'FAILURE {{ ansible_failed_result.msg }}' } }],
    });
    const failures = (output) => [...output.matchAll(/"FAILURE (.*)"/g)].map(([, msg]) => msg);

    describe('untild_wait', () => {
      it('outlives a killed and a stopped service, under its first deadline', async () => {
        const address = `--listen=127.0.0.1:${await freePort()}`;
        const late = await cluster.create(node('late', { ready: false }));
        const opened = (untild) =>
          eventually(() => untild.logs.find(({ msg }) => msg === 'wait started'), { timeout: 90_000 });
        const first = await serve(address);
        const played = play([wait({ url: first.url, check: 'node-ready', params: { name: 'late' }, delay: 1 })]);
        const limits = [(await opened(first)).limit];
        await first.stop('SIGKILL');
        const second = await serve(address);
        limits.push((await opened(second)).limit);
        await second.stop('SIGTERM');
        limits.push((await opened(await serve(address))).limit);
        await cluster.setStatus(late, node('late').status);
        const { recap, output } = await played;
        await cluster.remove(late);
        expect(recap.localhost, output).toMatchObject({ failed: 0, changed: 0 });
        expect(limits[1]).toBeLessThan(limits[0]);
        expect(limits[2]).toBeLessThan(limits[1]);
      });

      it('repeats on 429 and 503 with the same body, and on no other status', async () => {
        const statuses = [429, 503, 412, 424, 502, 400, 200];
        const bodies = [];
        const { port, close } = await listen(
          createServer(async (request, response) => {
            const status = statuses[bodies.push(await json(request)) - 1];
            response.writeHead(status, { 'content-type': 'application/json' });
            response.end(JSON.stringify({ ok: status === 200, msg: `it was ${status}` }));
          }),
        );
        onTestFinished(close);
        const params = { version: '4.10', name: ['a', 'b'] };
        const task = rescued(wait({ url: `http://127.0.0.1:${port}/`, check: 'cluster-operators', params, delay: 1 }));
        const { output } = await play(Array(5).fill(task));
        expect(failures(output), output).toEqual(['it was 412', 'it was 424', 'it was 502', 'it was 400']);
        expect(bodies).toHaveLength(statuses.length);
        expect(bodies[0]).toMatchObject(params);
        expect(bodies.slice(1, 3)).toEqual([bodies[0], bodies[0]]);
      });

      it("runs in check mode, fails with the reply's msg, and never shows the token", async () => {
        const down = await cluster.create(node('down', { ready: false, message: 'says {{ 6 * 7 }}' }));
        onTestFinished(() => cluster.remove(down));
        const { url } = await serve(`--token-file=${tokenFile}`);
        const check = 'node-ready';
        const { output } = await play(
          [
            wait({ check, params: { name: 'up' } }),
            { debug: { msg: 'MATCHED {{ untild_wait_reply.matched[0].name }}' } },
            rescued(wait({ check, params: { name: 'down' }, timeout: 1 })),
            rescued(wait({ check, url: `http://127.0.0.1:${await freePort()}`, timeout: 2, delay: 1 })),
            rescued(wait({ check, params: { timeout: '1h' } })),
            rescued(wait({ check, timeout: '5m' })),
          ],
          {
            vars: { untild_url: url, untild_token: `${TOKEN}\n` },
            args: ['--check', '-vvvv'],
            env: { TZ: 'Asia/Tokyo', http_proxy: `http://127.0.0.1:${await freePort()}` },
          },
        );
        expect(output).toContain('MATCHED up');
        expect(failures(output), output).toEqual([
          expect.stringMatching(/^0 of 1 nodes ready after .*: down: KubeletNotReady: says \{\{ 6 \* 7 \}\}/),
          expect.stringMatching(/^no reply from untild at .*Connection refused/),
          expect.stringContaining('set untild_wait_timeout'),
          expect.stringMatching(/untild_wait_timeout.*int/),
        ]);
        expect(output).not.toContain(TOKEN);
      });

      it('trusts the given CA, and gives up at once without it', async () => {
        const [certFile, keyFile] = ['untild.crt', 'untild.key'].map((name) => join(cluster.dir, name));
        const request =
          'openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=untild -addext subjectAltName=IP:127.0.0.1';
        await mustRun([...request.split(' '), '-out', certFile, '-keyout', keyFile]);
        const { url } = await serve(`--tls-cert=${certFile}`, `--tls-key=${keyFile}`);
        const call = { url, check: 'api-ready' };
        const { code, output } = await play([wait({ ...call, ca_path: certFile }), rescued(wait(call))]);
        expect(code, output).toBe(0);
        expect(failures(output)).toEqual([expect.stringContaining('CERTIFICATE_VERIFY_FAILED')]);
        expect(output).not.toContain('RETRYING');
      });
    });

    describe('untild_service', () => {
      it.each([
        ['passes, in check mode', { wait_seconds: 60 }, ['--check'], 0, '1 of 1 nodes ready'],
        ['fails', { wait_seconds: 3, node_count: 9 }, [], 2, '1 of 9 nodes ready'],
      ])('is stopped after the example play %s', async (_, given, args, expected, msg) => {
        const log = join(tempDir('log').dir, "untild's log");
        const vars = {
          ...given,
          untild_service_command: UNTILD,
          untild_service_listen: '127.0.0.1:0',
          untild_service_args: [`--kubeconfig=${cluster.kubeconfig}`],
          untild_service_log: log,
          untild_service_lifetime: 180,
        };
        const { code, output, recap } = await runPlaybook(`${ROOT}/playbooks/with-roles.yml`, { version, vars, args });
        expect(code, output).toBe(expected);
        expect(output).toContain(msg);
        expect(recap.localhost.changed).toBe(0);
        const lines = readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse);
        expect(lines.at(-1).msg).toBe('shutting down');
        await expect(untildClient(lines[0].url).get('/healthz')).rejects.toThrow('ECONNREFUSED');
      });

      it('starts one service for hosts that share a machine, and stops it with the last', async () => {
        const log = join(tempDir('log').dir, 'log');
        const address = `127.0.0.1:${await freePort()}`;
        const delegated = (task) => ({
          ...task,
          include_role: { ...task.include_role, apply: { delegate_to: 'localhost' } },
        });
        const stop = delegated(service({ state: 'stopped' }));
        const { code, output } = await play(
          [
            delegated(service({ command: UNTILD, listen: address, lifetime: 180, log })),
            { debug: { msg: 'URL {{ untild_url }}' } },
            { ...stop, when: 'inventory_hostname == "a"' },
            { ...delegated(wait({ check: 'api-ready', timeout: 20 })), when: 'inventory_hostname == "b"' },
            stop,
          ],
          { inventory: 'a,b,', env: { KUBECONFIG: cluster.kubeconfig } },
        );
        expect(code, output).toBe(0);
        expect(output.match(/URL http[^"]*/g)).toEqual(Array(2).fill(`URL http://${address}`));
        expect(readFileSync(log, 'utf8').match(/listening|shutting down/g)).toEqual(['listening', 'shutting down']);
      });

      it('runs under --tags when its include is tagged, as does untild_wait, but not when imported untagged', async () => {
        const log = join(tempDir('log').dir, 'log');
        const absent = wait({ check: 'node-ready', params: { name: 'absent' }, timeout: 1 });
        const tagged = (task) => ({ ...task, tags: 'upgrade' });
        const { output, recap } = await play(
          [
            tagged(service({ command: UNTILD, listen: '127.0.0.1:0', lifetime: 180, log })),
            absent,
            { import_role: absent.include_role, vars: absent.vars },
            {
              block: [tagged(absent)],
              rescue: [tagged({ debug: { msg: 'FAILURE {{ ansible_failed_result.msg }}' } })],
            },
            tagged(service({ state: 'stopped' })),
          ],
          { args: ['--tags=upgrade'], env: { KUBECONFIG: cluster.kubeconfig } },
        );
        expect(failures(output), output).toEqual([expect.stringContaining('0 of 1 nodes ready')]);
        expect(recap.localhost.failed).toBe(0);
        expect(readFileSync(log, 'utf8').match(/wait started|shutting down/g)).toEqual([
          'wait started',
          'shutting down',
        ]);
      });

      it('ends by itself after its lifetime', async () => {
        const log = join(tempDir('log').dir, 'log');
        await play([service({ command: UNTILD, listen: '127.0.0.1:0', lifetime: 15, log })]);
        await expect.poll(() => readFileSync(log, 'utf8'), { timeout: 60_000 }).toContain('shutting down');
      });

      it("says why it can't start, starts only once, and serves on a Unix socket", async () => {
        const taken = await listen(createServer());
        onTestFinished(taken.close);
        const socket = join(tempDir('socket').dir, 'untild.sock');
        const start = (address) => service({ command: UNTILD, listen: address, lifetime: 180 });
        const { code, output } = await play(
          [
            service({ state: 'stopped' }),
            rescued(start(`127.0.0.1:${taken.port}`)),
            start(`unix:${socket}`),
            start(`unix:${socket}`),
            wait({ check: 'node-ready', params: { name: 'up', where: 'has(self.status)' } }),
            service({ state: 'stopped' }),
          ],
          { env: { KUBECONFIG: cluster.kubeconfig } },
        );
        expect(code, output).toBe(0);
        expect(failures(output)).toEqual([expect.stringMatching(/^untild did not start: .*EADDRINUSE/)]);
        expect(existsSync(socket)).toBe(false);
      });
    });
  });
}
