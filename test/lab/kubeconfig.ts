import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import yaml from 'js-yaml';

/**
 * Writes a kubeconfig in one step, and returns its path. `user` is a raw user stanza that replaces `token`, and
 * `cluster` adds to the cluster stanza. `contexts` maps the names of further contexts to options that differ.
 */
export function writeKubeconfig({ path, context = 'lab', contexts = {}, ...shared }) {
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': context,
    clusters: [],
    users: [],
    contexts: [],
  };
  for (const [name, own] of Object.entries({ [context]: {}, ...contexts })) {
    const { server, caFile, cluster, token, user = { token }, namespace } = { ...shared, ...own };
    const trust = caFile && { 'certificate-authority-data': readFileSync(caFile, 'base64') };
    config.clusters.push({ name, cluster: { server, ...trust, ...cluster } });
    config.users.push({ name, user });
    config.contexts.push({ name, context: { cluster: name, user: name, namespace } });
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, yaml.dump(config, { skipInvalid: true, noRefs: true, lineWidth: -1 }), { mode: 0o600 });
  renameSync(`${path}.new`, path);
  return path;
}
