import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** The `spec.request` that the kubelet of `host` would send. It needs openssl, and leaves its key in `dir`. */
export function kubeletRequest(dir, host) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', join(dir, host)];
  const subject = `/O=system:nodes/CN=system:node:${host}`;
  return execFileSync('openssl', ['req', '-new', ...key, '-subj', subject], { stdio: 'pipe' }).toString('base64');
}
