import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readKubeletSettings } from '../../src/host/kubelet-settings.js';
import { findProcess } from '../../src/host/proc.js';
import { tempDir } from '../lab/cleanup.js';

// The machine that runs the tests may have a kubelet of its own.
vi.mock('../../src/host/proc.js', () => ({ findProcess: vi.fn() }));

/** Writes the files, and gives the folder that they are in. */
function folderWith(files) {
  const { dir, remove } = tempDir('kubelet');
  onTestFinished(remove);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text.replaceAll('DIR', dir));
  }
  return dir;
}

function ofProcess(...argv) {
  findProcess.mockResolvedValueOnce({ pid: '7', argv: ['kubelet', ...argv] });
  return readKubeletSettings();
}

describe("a running kubelet's settings", () => {
  it("are Kubernetes' defaults if it has none", async () => {
    const defaults = { cgroupDriver: 'cgroupfs', health: { port: 10248 }, podsFolder: '/var/lib/kubelet/pods' };
    expect(await ofProcess()).toMatchObject({ ...defaults, kubeconfig: undefined, runtimeEndpoint: undefined });
  });

  it('come from its flags, then its drop-ins, then its file', async () => {
    const dir = folderWith({
      'config.yaml': 'cgroupDriver: cgroupfs\nhealthzPort: 1\ncontainerRuntimeEndpoint: unix:///run/a.sock',
      'd/10.conf': 'cgroupDriver: systemd\nhealthzPort: 2',
      'd/20.conf.bak': 'cgroupDriver: wrong',
    });
    const flags = ['--config', `${dir}/config.yaml`, '--register-node', `--config-dir=${dir}/d`, '--healthz-port=0'];
    expect(await ofProcess(...flags)).toMatchObject({
      cgroupDriver: 'systemd',
      health: { port: 0 },
      runtimeEndpoint: '/run/a.sock',
    });
  });

  it.each(['my kubelet', "ann's", 'a;b', 'x --config=y'])('come from a file in the folder %s', async (name) => {
    const file = join(folderWith({ [`${name}/config.yaml`]: 'cgroupDriver: systemd' }), name, 'config.yaml');
    const expected = { configFile: file, cgroupDriver: 'systemd' };
    expect(await ofProcess(`--config=${file}`)).toMatchObject(expected);
    expect(await ofProcess('--register-node', '--config', file)).toMatchObject(expected);
  });

  it.each([
    ['kubelet.service', undefined],
    ['k0sworker.service', undefined],
    ['rke2-agent.service', '/data/agent/logs/kubelet.log'],
    [undefined, '/proc/7/fd/2'],
  ])('under the unit %s have the log file %s', async (Id, logFile) => {
    findProcess.mockResolvedValueOnce({ pid: '7', argv: ['kubelet', '--kubeconfig=/data/agent/kubelet.kubeconfig'] });
    expect((await readKubeletSettings(Id && { properties: { Id } })).logFile).toBe(logFile);
  });

  it('have no cgroup driver if its file is gone', async () => {
    expect(await ofProcess('--config=/gone.yaml')).toMatchObject({
      cgroupDriver: undefined,
      configError: { code: 'ENOENT' },
    });
  });
});

describe("a stopped kubelet's settings", () => {
  it('come from its unit and the files of that, without their comments', async () => {
    const dir = folderWith({
      'kubelet.env':
        'ARGS="--root-dir=/data \\\n--container-runtime-endpoint=unix:///run/crio/crio.sock"\n# OLD=--root-dir=/old',
    });
    const properties = {
      ExecStart: '{ path=/usr/bin/kubelet ; argv[]=/usr/bin/kubelet $KUBECONFIG_ARGS $ARGS ; ignore_errors=no }',
      Environment: '"KUBECONFIG_ARGS=--bootstrap-kubeconfig=/etc/boot.conf --kubeconfig=/etc/kubelet.conf"',
      EnvironmentFiles: `${dir}/kubelet.env (ignore_errors=yes)\n${dir}/absent (ignore_errors=yes)`,
    };
    expect(await readKubeletSettings({ properties })).toMatchObject({
      kubeconfig: '/etc/kubelet.conf',
      bootstrapKubeconfig: '/etc/boot.conf',
      runtimeEndpoint: '/run/crio/crio.sock',
      podsFolder: '/data/pods',
      configError: undefined,
    });
  });

  it('are not the flags of a program that only contains one', async () => {
    const ExecStart = '{ path=/bin/k3s ; argv[]=/bin/k3s server --config /k3s.yaml --kubelet-arg max-pods=9 }';
    expect(await readKubeletSettings({ properties: { ExecStart } })).toMatchObject({ configFile: undefined });
  });
});
