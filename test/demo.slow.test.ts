import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { SLICE_EXISTS } from './incidents/reports.js';
import { request } from './lab/http.js';
import { needs } from './lab/needs.js';
import { run, startProcess } from './lab/processes.js';
import { NODE_TS } from './lab/typescript.js';

const DEMO = [...NODE_TS, join(import.meta.dirname, '../demo/demo.ts')];
const urlIn = (output) => /UNTILD=(\S+)/.exec(output)[1];

needs('kubernetes-1.34', 'curl')('the demo', { timeout: 180_000 }, () => {
  it('plays the late nodes and then a wait that fails, printing each call and its answer', async () => {
    const { code, output } = await run(DEMO);
    expect(code, output).toBe(0);
    expect(output.match(/^\$ curl /gm)).toHaveLength(11);
    expect(output.match(/^(pending|satisfied|timeout|failed)(?=: )/gm).join(' ')).toBe(
      'pending satisfied timeout timeout failed satisfied satisfied satisfied timeout timeout satisfied',
    );
    expect(output).toContain('node infra-1 has not registered');
    expect(output).toMatch(/pod sync-\w+ on infra-1: .*pulling image "\S+" for 29m/);
    expect(output).toContain(SLICE_EXISTS);
    expect(output).toContain('its selector app=wbe matches no pod');
    await expect(request(urlIn(output))).rejects.toThrow('ECONNREFUSED');
  });

  it('stays up with --keep, for calls that work as printed, and leaves nothing after Ctrl-C', async () => {
    const demo = startProcess([...DEMO, '--keep']);
    onTestFinished(() => demo.stop());
    await demo.until(() => demo.output().includes('Press Ctrl-C'), 'the invitation', 150_000);
    const commands = /In another terminal:\n\n(.*?)\n\n/s.exec(demo.output())[1];
    const kubeconfig = /KUBECONFIG=(\S+)/.exec(commands)[1];
    const env = { PATH: process.env.PATH, HOME: join(kubeconfig, '..') };
    const { output } = await run(['sh', '-c', `${commands}\nwait`], { env });
    expect(output).toContain('2 of 3 nodes ready');
    expect(output).toContain('satisfied: 1 of 1 matching nodes schedulable');
    expect(await demo.stop('SIGINT')).toBe(0);
    expect(existsSync(kubeconfig)).toBe(false);
    await expect(request(urlIn(commands))).rejects.toThrow('ECONNREFUSED');
  });
});
