// Runs a kubeconfig's `exec` plugin. The library's runner never ends a plugin, leaves its stdin open, tells it nothing
// of the cluster, and keeps a token that the server has turned down.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { isatty } from 'node:tty';
import { now, within } from '../../util/async.js';
import { UnavailableError, codeOf, messageOf, orUndefined } from '../../util/errors.js';
import { readUpTo } from '../../util/streams.js';
import { isRecord, join, oneLine, span } from '../../util/text.js';
import { readFirstMap } from '../../util/yaml.js';
import { isTrue, type KubeContext } from './context.js';
import { allowedProgram } from './kuberc.js';

/** Long enough for a person to log in through a browser. */
const RUN_LIMIT_MS = 300_000;
/** A request waits this long for the plugin, and then fails. The plugin runs on, and later requests wait for it too. */
const REQUEST_WAIT_MS = 3000;
/** The plugin is not run again for this long, even if it failed or its token has already expired. */
const MIN_REUSE_MS = 1000;
const MAX_OUTPUT_BYTES = 1 << 20;

interface ExecConfig {
  command: string;
  apiVersion?: string;
  args?: unknown[] | null;
  env?: { name: string; value?: string | boolean | null }[] | null;
  installHint?: string;
  interactiveMode?: string;
  provideClusterInfo?: unknown;
}

/** The `status` of an ExecCredential. */
export interface PluginCredential {
  token?: string;
  clientCertificateData?: string;
  clientKeyData?: string;
  expirationTimestamp?: string;
}

interface PluginRun {
  result: Promise<PluginCredential>;
  endedAt?: number;
  /** Unset if the run failed, or the server turned its credential down. */
  credential?: PluginCredential;
}

function parseCredential(output: string): PluginCredential | undefined {
  const status = orUndefined(() => readFirstMap(output).status);
  if (!isRecord(status)) return undefined;
  const usable = status.token || (status.clientCertificateData && status.clientKeyData);
  return usable ? status : undefined;
}

function isSpent({ endedAt, credential }: PluginRun): boolean {
  if (endedAt === undefined || now() - endedAt < MIN_REUSE_MS) return false;
  // With no expiry, a credential is good until the server turns it down.
  return !credential || Date.parse(credential.expirationTimestamp ?? '') <= Date.now();
}

/** One plugin, of which at most one process runs at a time. Its output may be a secret, and is never quoted. */
export class ExecPlugin {
  private readonly config: ExecConfig;
  private readonly title: string;
  private latest?: PluginRun;

  constructor(
    private readonly context: KubeContext,
    private readonly closed: AbortSignal,
  ) {
    this.config = context.user.exec as ExecConfig;
    // Someone may have put a whole command line in `command`, so its arguments, which may be secret, are not shown.
    this.title = `the credential plugin ${this.config.command.replace(/\s.*/s, ' ...')}`;
  }

  async credential(): Promise<PluginCredential> {
    if (!this.latest || isSpent(this.latest)) this.latest = this.startRun();
    const credential = this.latest.credential ?? (await within(REQUEST_WAIT_MS, this.latest.result));
    if (credential) return credential;
    // Nothing has been refused yet, so the reason is not Unauthorized, which may end a wait early.
    throw new UnavailableError(`${this.title} has not answered yet; it may be waiting for a login`);
  }

  /** Forgets a credential that the server turned down. Returns whether another can be had now. */
  discard(credential: PluginCredential): boolean {
    const run = this.latest!;
    if (run.credential === credential) run.credential = undefined;
    // Another request may have got its 401 first, and already started a new run.
    const isRenewed = run.endedAt === undefined || run.credential !== undefined;
    return isRenewed || isSpent(run);
  }

  private startRun(): PluginRun {
    const run: PluginRun = { result: this.run() };
    run.result
      .then((credential) => (run.credential = credential))
      .catch(() => {
        // The requests that wait for the result report it.
      })
      .finally(() => (run.endedAt = now()));
    return run;
  }

  private async run(): Promise<PluginCredential> {
    this.closed.throwIfAborted();
    // At a terminal the plugin may talk to the person, as it does under kubectl.
    const interactive = isatty(0) && isatty(2) && this.config.interactiveMode !== 'Never';
    const child = this.spawn(interactive);
    const kill = (): void => {
      try {
        // Without a terminal the plugin has its own process group, so that a script's children end with it.
        process.kill(interactive ? child.pid! : -child.pid!, 'SIGKILL');
      } catch {
        // It has ended already.
      }
    };
    this.closed.addEventListener('abort', kill);
    process.once('exit', kill);
    try {
      const credential = await within(RUN_LIMIT_MS, this.readCredential(child));
      if (credential) return credential;
      throw this.failure(`gave no answer in ${span(RUN_LIMIT_MS)}`);
    } catch (error) {
      kill();
      throw error;
    } finally {
      this.closed.removeEventListener('abort', kill);
      process.off('exit', kill);
    }
  }

  private spawn(interactive: boolean): ChildProcess {
    const { args, env } = this.config;
    const variables = Object.fromEntries((env ?? []).map(({ name, value }) => [name, String(value ?? '')]));
    const terminal = interactive ? 'inherit' : 'ignore';
    return spawn(this.program(), (args ?? []).map(String), {
      env: { ...process.env, ...variables, KUBERNETES_EXEC_INFO: this.execInfo(interactive) },
      stdio: [terminal, 'pipe', terminal],
      detached: !interactive,
    });
  }

  private program(): string {
    try {
      return allowedProgram(this.config.command);
    } catch (error) {
      throw this.failure(`may not run: ${messageOf(error)}`);
    }
  }

  private execInfo(interactive: boolean): string {
    const { cluster, execExtension } = this.context;
    const clusterInfo = {
      server: cluster.server,
      'tls-server-name': cluster.tlsServerName,
      'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
      'certificate-authority-data': cluster.caData,
      'proxy-url': cluster.proxyUrl,
      config: execExtension ?? null,
    };
    const spec = { interactive, cluster: isTrue(this.config.provideClusterInfo) ? clusterInfo : undefined };
    return JSON.stringify({ kind: 'ExecCredential', apiVersion: this.config.apiVersion, spec });
  }

  private async readCredential(child: ChildProcess): Promise<PluginCredential> {
    try {
      await once(child, 'spawn');
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw this.failure(`cannot be run (${codeOf(error)})`);
      throw this.failure(join(': ', 'was not found', oneLine(this.config.installHint ?? '', 200)));
    }
    const exited = once(child, 'exit');
    const { bytes, whole } = await readUpTo(child.stdout!, MAX_OUTPUT_BYTES);
    if (!whole) throw this.failure('printed more than 1 MiB');
    await exited;
    if (child.exitCode !== 0) {
      const status = child.signalCode ?? `exit code ${child.exitCode}`;
      throw this.failure(`failed with ${status} (run kubectl with this kubeconfig to see why)`);
    }
    const credential = parseCredential(bytes.toString());
    if (!credential) throw this.failure('printed no ExecCredential with a token or a certificate');
    return credential;
  }

  private failure(what: string): UnavailableError {
    return new UnavailableError(`${this.title} ${what}`, 'Unauthorized');
  }
}
