// What a runtime's verbose status tells of its configuration. The fields are containerd's; CRI-O has only sandboxImage.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { distributions } from '../util/data.js';

export interface RuntimeStatus {
  conditions: { type: string; isTrue: boolean; message: string }[];
  /** The cgroup driver that it offers the kubelet. containerd 1 and CRI-O before 1.28 offer none. */
  offeredDriver?: string;
  cgroupDriver?: string;
  sandboxImage?: string;
  /** The folders of the CNI's configuration and programs, and the programs that the one names and the others lack. */
  cni?: { folder: string; programFolders: string[]; missing: string[] };
}

interface Config {
  sandboxImage?: string;
  systemdCgroup?: boolean;
  containerd?: { defaultRuntimeName: string; runtimes?: Record<string, { options?: { SystemdCgroup?: boolean } }> };
}

interface CniConfig {
  PluginDirs?: string[];
  PluginConfDir: string;
  Networks?: { Config: { Plugins?: { Network: { type: string; ipam?: { type?: string } } }[] } }[];
}

function driverIn({ containerd, systemdCgroup }: Config): string | undefined {
  if (!containerd) return undefined;
  const options = containerd.runtimes?.[containerd.defaultRuntimeName]?.options;
  return options?.SystemdCgroup || systemdCgroup ? 'systemd' : 'cgroupfs';
}

/** containerd calls its network ready without a look at the programs. CRI-O takes no configuration that lacks one. */
function readCni({ PluginDirs, PluginConfDir: folder, Networks }: CniConfig): RuntimeStatus['cni'] {
  const programFolders = PluginDirs ?? [];
  const plugins = (Networks ?? []).flatMap(({ Config }) => Config.Plugins ?? []);
  const programs = new Set(plugins.flatMap(({ Network }) => [Network.type, Network.ipam?.type ?? '']));
  const isMissing = (program: string): boolean =>
    !distributions.built_in_ipam.includes(program) && !programFolders.some((each) => existsSync(join(each, program)));
  return { folder, programFolders, missing: [...programs].filter(Boolean).filter(isMissing) };
}

/** Reads the entries `config` and `cniconfig` of a verbose status. Each is JSON of the runtime's own making. */
export function configuredIn(configJson = '{}', cniJson = 'null'): Partial<RuntimeStatus> {
  const config = JSON.parse(configJson) as Config;
  const cni = JSON.parse(cniJson) as CniConfig | null;
  return { cgroupDriver: driverIn(config), sandboxImage: config.sandboxImage, cni: cni ? readCni(cni) : undefined };
}
