// A runtime keeps nothing of a sandbox that it could not make. Only the kubelet's log has the failure.
import type { JournalLine } from '../../host/journal.js';
import { maskLog } from '../../util/mask.js';
import { pullError } from '../objects/pod-status.js';
import { PASS, pending, type Finding, type ObjectResult } from '../result.js';
import { SKIPPED, type Machine } from './probe.js';

/** The kubelet tries again within 15 s, and one attempt may take four minutes. */
const RECENT_SECONDS = 300;
/** If the runtime can't remove a failed sandbox either, the kubelet repeats only that. Such an attempt is quick. */
const RECENT_REMOVAL_MS = 60_000;
/** As in `… with CreatePodSandboxError: "ERROR"" pod="shop/web" podUID="UID"`, once its quotes are unescaped. */
const FAILURE = /(Create|Kill)PodSandboxError: "(?:.*? for pod "[^"]*"(?: failed)?: )?(.*)/;
const OTHER_FIELDS = /""( pod=.*|,"\w+":.*|\})?$|"$/;
const POD_NAME = / pod="([^"]+)"/;
/** Kubelets before 1.21 have no such field, and put the UID in brackets after the pod's name. */
const POD_UID = /(?<=podUID\W+|\w\()[0-9a-f-]{32,36}/;
/** Each attempt has another ID. */
const SANDBOX_ID = / "[0-9a-f]{64}"/g;

interface Failure {
  at: number;
  pod: string;
  uid: string;
  error: string;
}

function toFailures({ at, text }: JournalLine): Failure[] {
  const line = text.replace(/\\+"/g, '"');
  const [, step, rest] = FAILURE.exec(line) ?? [];
  const uid = rest && POD_UID.exec(line)?.[0];
  if (!uid || (step === 'Kill' && Date.now() - at > RECENT_REMOVAL_MS)) return [];
  const error = pullError(rest.replace(OTHER_FIELDS, '').replace(SANDBOX_ID, ''));
  return [{ at, pod: POD_NAME.exec(line)?.[1] ?? uid, uid, error }];
}

export async function sandboxesStart(machine: Machine): Promise<ObjectResult | Finding[]> {
  const { sources, signal, kubelet, unit, runtime, status } = machine;
  if (!status || (unit ? !unit.run : !kubelet.process)) return SKIPPED;
  const lines = kubelet.logFile
    ? await sources.readRecentInFile(kubelet.logFile, RECENT_SECONDS)
    : await sources.readRecent(unit!, RECENT_SECONDS, signal);
  const failures = lines.flatMap(toFailures);
  const sandboxes = failures.length > 0 ? await sources.runtimes.sandboxes(runtime) : [];
  const isOver = ({ uid, at }: Failure): boolean => {
    const hasLeft = sources.exists(kubelet.podsFolder) && !sources.exists(`${kubelet.podsFolder}/${uid}`);
    return hasLeft || sandboxes.some((sandbox) => sandbox.uid === uid && (sandbox.isUp || sandbox.createdAt > at));
  };
  // Of several pods the same one is named each time, with its newest error.
  const [failure] = failures.filter((each) => !isOver(each)).sort((a, b) => a.pod.localeCompare(b.pod));
  return failure ? pending('SandboxFailing', `pod ${failure.pod}: ${maskLog(failure.error)}`) : PASS;
}
