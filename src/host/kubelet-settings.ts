// How this host's kubelet is set up: by its flags, and by the configuration files that they name.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { distributions } from '../util/data.js';
import { asError } from '../util/errors.js';
import { parseFile, readText } from '../util/files.js';
import { readFirstMap } from '../util/yaml.js';
import { findProcess, type Process } from './proc.js';
import type { Unit } from './systemd.js';

const FLAG = /--([\w-]+)[= ]+["']?([^\s"';-][^\s"';]*)/g;
/** The same among a process's arguments, where only a NUL ends a value. */
const ARGUMENT = /\0--([\w-]+)[=\0]([^\0-][^\0]*)/g;
const VERSION_TIMEOUT_MS = 3000;

type Values = Record<string, string | undefined>;

export interface KubeletSettings {
  /** Its process. A kubelet that is part of another program, as in k3s, has none. */
  process?: Process;
  configFile?: string;
  /** Why its configuration can't be read. */
  configError?: Error;
  kubeconfig?: string;
  bootstrapKubeconfig?: string;
  runtimeEndpoint?: string;
  /** Where it logs, if not to its unit's journal. */
  logFile?: string;
  /** Undefined unless its process and its configuration are both seen. */
  cgroupDriver?: string;
  /** Where it serves /healthz. Port 0 means nowhere. */
  health: { host: string; port: number };
  /** It has a folder here for each of its pods, named by the pod's UID. */
  podsFolder: string;
}

/** Of a repeated flag the last counts. */
const valuesIn = (text: string, flag: RegExp): Values =>
  Object.fromEntries([...text.matchAll(flag)].map(([, name, value]) => [name!, value]));

/** The flags in a unit's command line, or in a file of variables. */
export const flagsIn = (text: string): Values => valuesIn(text.replace(/^\s*#.*/gm, ''), FLAG);

/** What a unit would start its kubelet with. Nothing, if it starts another program. */
function commandOf({ ExecStart = '', Environment = '', EnvironmentFiles = '' }: Unit['properties']): string {
  if (!/\bkubelet /.test(ExecStart)) return '';
  const files = EnvironmentFiles.split('\n').map((line) => line.replace(/ \(.*/, ''));
  const texts = files.filter((file) => existsSync(file)).map((file) => readText(file, 'EnvironmentFile'));
  return [ExecStart, Environment, ...texts].join('\n');
}

function readConfig(file?: string, folder?: string): Values {
  const dropIns = folder && existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.conf')) : [];
  const files = [...(file ? [file] : []), ...dropIns.sort().map((name) => join(folder!, name))];
  return Object.assign({}, ...files.map((each) => parseFile(each, '--config', readFirstMap))) as Values;
}

function logFileOf(unit?: Unit, process?: Process, kubeconfig?: string): string | undefined {
  // Without a unit, the log is wherever its standard error goes.
  if (!unit) return process && `/proc/${process.pid}/fd/2`;
  const file = distributions.kubelet_logs[unit.properties.Id!];
  return file && kubeconfig && join(dirname(kubeconfig), file);
}

export async function readKubeletSettings(unit: Unit | undefined): Promise<KubeletSettings> {
  const process = await findProcess('kubelet');
  let flags: Values = {};
  let config: Values = {};
  let configError: Error | undefined;
  try {
    flags = process ? valuesIn(process.argv.join('\0'), ARGUMENT) : flagsIn(commandOf(unit?.properties ?? {}));
    config = readConfig(flags.config, flags['config-dir']);
  } catch (error) {
    configError = asError(error);
  }
  const setting = (flag: string, key: string): string | undefined => flags[flag] || config[key] || undefined;
  const kubeconfig = flags.kubeconfig ?? (process ? undefined : distributions.kubelet_kubeconfigs.find(existsSync));
  return {
    process,
    configFile: flags.config,
    configError,
    kubeconfig,
    logFile: logFileOf(unit, process, kubeconfig),
    bootstrapKubeconfig: flags['bootstrap-kubeconfig'],
    runtimeEndpoint: setting('container-runtime-endpoint', 'containerRuntimeEndpoint')?.replace('unix://', ''),
    cgroupDriver: process && !configError ? (setting('cgroup-driver', 'cgroupDriver') ?? 'cgroupfs') : undefined,
    health: {
      host: setting('healthz-bind-address', 'healthzBindAddress') ?? '127.0.0.1',
      port: Number(setting('healthz-port', 'healthzPort') ?? 10248),
    },
    podsFolder: join(flags['root-dir'] ?? '/var/lib/kubelet', 'pods'),
  };
}

/** The minor version of the running kubelet, as 34 for v1.34.3. */
export async function readMinorVersion({ process }: KubeletSettings): Promise<number> {
  const { stdout } = await promisify(execFile)(process!.argv[0]!, ['--version'], { timeout: VERSION_TIMEOUT_MS });
  return Number(/v1\.(\d+)/.exec(stdout)?.[1]);
}
