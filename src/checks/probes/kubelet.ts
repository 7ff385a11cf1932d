// The probes of the kubelet and of its credentials.
import { codeOf, messageOf, UnavailableError } from '../../util/errors.js';
import { oneLine, span } from '../../util/text.js';
import { MAX_PROOF_MS } from '../objects/crash-loop.js';
import { PASS, pending, unknown, type Finding, type ObjectResult } from '../result.js';
import { evaluateActive, withHistory } from '../systemd-unit.js';
import { notApplicable, SKIPPED, type Machine } from './probe.js';
import { MIN_RUN_MS } from './static-pod-file.js';

const TIMEOUT_MS = 3000;

/** A file that untild may not read may be in order. Any other that it can't read is not. */
const unusable = (reason: string, error: unknown): ObjectResult =>
  (codeOf(error) === 'EACCES' ? unknown : pending)(reason, messageOf(error));

export function kubeletConfigured({ kubelet, unit, systemdError }: Machine): ObjectResult {
  const { process, configError: error } = kubelet;
  if (!process && !unit && !systemdError)
    return pending('NotFound', 'no kubelet runs, and systemd has no unit for one');
  if (!error) return PASS;
  if (codeOf(error) !== 'ENOENT') return unusable('InvalidConfig', error);
  return pending('NotJoined', `${error.message}, so no join has got as far as the kubelet`);
}

export async function kubeletUp({ sources, signal, unit, systemdError }: Machine): Promise<Finding[]> {
  if (systemdError) throw systemdError;
  if (!unit) return SKIPPED;
  const result = evaluateActive(await withHistory(unit, sources, signal));
  return [{ ref: { kind: 'Unit', name: unit.properties.Id! }, result }];
}

/** RKE2 and k0s restart the kubelet themselves, so only a long run shows that it is in no crash loop. */
export function kubeletHasLasted({ kubelet: { process }, unit, systemdError }: Machine): ObjectResult | Finding[] {
  if (systemdError || !process || process.pid === unit?.properties.MainPID) return SKIPPED;
  if (process.runMs >= MAX_PROOF_MS) return PASS;
  const needed = span(MAX_PROOF_MS);
  return pending('Starting', `systemd does not see its restarts, so it counts once this run has lasted ${needed}`);
}

export async function kubeletHealthy({ sources, kubelet, unit }: Machine): Promise<ObjectResult | Finding[]> {
  if (unit ? !unit.run : !kubelet.process) return SKIPPED;
  // A kubelet serves /healthz before it has set up its cgroups, which may still end it.
  if (unit && unit.run!.ms < MIN_RUN_MS) return pending('Starting', 'the kubelet has only just started');
  const { host, port } = kubelet.health;
  if (port === 0) return notApplicable("the kubelet's /healthz is turned off");
  const unhealthy = (why: string): ObjectResult => pending('KubeletUnhealthy', `/healthz at ${host}:${port}: ${why}`);
  return sources.getLocal({ host, port, path: '/healthz' }, TIMEOUT_MS).then(
    ({ status, text }) => (status === 200 ? PASS : unhealthy(`${status} ${oneLine(text, 200)}`)),
    (error) => unhealthy(messageOf(error)),
  );
}

/** Blocks unless the server in a kubeconfig answers, and accepts its credentials. */
async function tryLogin(file: string, { sources, signal }: Machine): Promise<ObjectResult> {
  const login = sources.loginIn(file);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    await login.attempt(AbortSignal.any([signal, timeout]));
    return PASS;
  } catch (error) {
    const why = timeout.aborted ? `no answer in ${span(TIMEOUT_MS)}` : messageOf(error);
    const isRefused = error instanceof UnavailableError && error.refused;
    return pending(isRefused ? 'CredentialsRefused' : 'ServerUnreachable', `${login.server}, in ${file}: ${why}`);
  }
}

export async function credentialsAccepted(machine: Machine): Promise<ObjectResult> {
  const { kubeconfig, bootstrapKubeconfig: bootstrap, process } = machine.kubelet;
  if (!kubeconfig && process) return notApplicable('the kubelet runs with no API server');
  if (!kubeconfig) return pending('NoCredentials', 'found no kubeconfig of a kubelet');
  try {
    if (machine.sources.exists(kubeconfig) || !bootstrap || !machine.sources.exists(bootstrap)) {
      return await tryLogin(kubeconfig, machine);
    }
    const asking = await tryLogin(bootstrap, machine);
    return asking === PASS
      ? pending('NoCredentials', `the kubelet has no certificate yet, so no ${kubeconfig}`)
      : asking;
  } catch (error) {
    return unusable('NoCredentials', error);
  }
}
