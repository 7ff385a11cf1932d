// An expired certificate shows elsewhere only as a 401, a timeout or a crash.
import { whyNotValid } from '../../util/certificate.js';
import { distributions } from '../../util/data.js';
import { codeOf } from '../../util/errors.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import type { Machine } from './probe.js';
import { staticPodFlags } from './static-pod-file.js';

/** Skips a missing or broken file. Another probe reports that, and a static pod's path may not exist on the host. */
function ifUsable(find: () => string | undefined): string[] {
  try {
    return [find() ?? []].flat();
  } catch (error) {
    if (codeOf(error) === 'EACCES') throw error;
    return [];
  }
}

/** Looks at the kubelet's client certificate, and at those of the control plane's static pods. */
export async function certificatesValid({ sources, kubelet, staticPodFiles }: Machine): Promise<ObjectResult> {
  const manifests = (await sources.kubelet.isControlPlane()) ? await staticPodFiles() : [];
  const files = distributions.certificate_flags.flatMap((flag) => staticPodFlags(manifests, flag));
  const kubeconfigs = [kubelet.kubeconfig ?? [], staticPodFlags(manifests, 'kubeconfig')].flat();
  function problemOf(file: string): string | undefined {
    const why = whyNotValid(sources.readText(file, '--static-pod-dir'));
    return why && `${file} ${why}`;
  }
  const problems = new Set([
    ...files.flatMap((file) => ifUsable(() => problemOf(file))),
    ...kubeconfigs.flatMap((file) => ifUsable(() => sources.loginIn(file).certificateProblem)),
  ]);
  return problems.size > 0 ? pending('CertificateNotValid', [...problems].join('; ')) : PASS;
}
