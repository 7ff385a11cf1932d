// Tries the credentials of another program, such as the kubelet.
import { Kubeconfig } from '../config/config.js';
import { certificateProblem, type KubeContext } from '../config/context.js';
import { Transport } from '../connection/transport.js';
import { Client } from './client.js';

export interface Login {
  server: string;
  certificateProblem?: string;
  /** Rejects unless the server answers and accepts the credentials. */
  attempt(signal: AbortSignal): Promise<void>;
}

async function attempt(context: KubeContext, signal: AbortSignal): Promise<void> {
  const transport = new Transport(context);
  try {
    // Any user may read this, but no anonymous caller may.
    await new Client(transport, () => {}).json({ path: '/api', verb: 'get', signal });
  } finally {
    transport.close();
  }
}

/** The current context of a kubeconfig. Throws UnavailableError. */
export function loginIn(file: string): Login {
  const kubeconfig = new Kubeconfig(file);
  const context = kubeconfig.context(kubeconfig.currentContext());
  return {
    server: context.server,
    certificateProblem: certificateProblem(context),
    attempt: (signal) => attempt(context, signal),
  };
}
