// kubectl's preferences say which credential plugins may run, from 1.35 on. A kubeconfig can name any program.
import { accessSync, constants, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, normalize, resolve } from 'node:path';
import { parseFile } from '../../util/files.js';
import { isRecord } from '../../util/text.js';
import { readDocuments } from '../../util/yaml.js';

interface Preference {
  credentialPluginPolicy?: unknown;
  /** kubectl 1.36 renamed `name` to `command`. */
  credentialPluginAllowlist?: { name?: string; command?: string }[];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The file that a command stands for on untild's own PATH. Links are not followed. */
function locate(command: string): string | undefined {
  if (command.includes('/')) return normalize(command);
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, command)).find(isExecutable);
}

function readPreference(path: string): Preference {
  const documents = parseFile(path, 'KUBERC', (text) => readDocuments(text, { likeKubectl: true }));
  // The file may have a document for each version of its format, and only some versions have a policy.
  const preferences = documents.map(({ value }) => value).filter(isRecord);
  return preferences.find((each) => each.credentialPluginPolicy ?? each.credentialPluginAllowlist) ?? {};
}

/** The program to run for a plugin's command. Throws if kuberc does not allow it, or can't be read. */
export function allowedProgram(command: string): string {
  const { KUBERC: named, KUBECTL_KUBERC: feature } = process.env;
  const path = named || join(homedir(), '.kube', 'kuberc');
  if (named === 'off' || feature === 'false' || (!named && !existsSync(path))) return command;

  const { credentialPluginPolicy: policy, credentialPluginAllowlist: list } = readPreference(path);
  if (!list && (!policy || policy === 'AllowAll')) return command;
  if (policy === 'DenyAll') throw new Error(`${path} has credentialPluginPolicy: DenyAll`);
  if (policy !== 'Allowlist' || !Array.isArray(list)) {
    throw new Error(`${path} needs the credentialPluginPolicy AllowAll, DenyAll, or Allowlist with its list`);
  }
  // The program that was checked is the one to run, whatever PATH the kubeconfig gives it.
  const program = locate(command);
  if (program && list.some((entry) => locate(entry?.command ?? entry?.name ?? '') === program)) return program;
  throw new Error(`it is not in the credentialPluginAllowlist of ${path}`);
}
