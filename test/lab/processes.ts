import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { own } from './cleanup.js';
import { kill } from './dispose.js';
import { eventually } from './eventually.js';

const KEPT_OUTPUT = 16_000;
const PATIENCE_MS = 15_000;

function launch([command, ...args], { env, cwd }) {
  const child = spawn(command, args, { env, cwd, detached: true });
  const release = child.pid ? own({ group: child.pid }) : () => {};
  child.stdin.on('error', () => {});
  child.stdout.setEncoding('utf8');
  child.stderr.setEncoding('utf8');
  child.once('exit', release);
  const exited = new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (code, signal) => resolve(code ?? signal));
  });
  return { child, exited };
}

function parentOf(pid) {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  } catch {
    return undefined;
  }
}

/** The id of a child of the process `pid`, if it has one. Linux only. */
export function childOf(pid) {
  return readdirSync('/proc')
    .map(Number)
    .find((other) => other && parentOf(other) === pid);
}

/** Whether a signal has stopped the process `pid`. Linux only. */
export const isStopped = (pid) => /^State:\s*T/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));

/** Runs a program to its end. Resolves to `{ code, stdout, stderr, output }`; after a signal, `code` is its name. */
export async function run(argv, { prefix = [], input, onOutput, ...options } = {}) {
  const { child, exited } = launch([...prefix, ...argv], options);
  child.stdin.end(input);
  const result = { stdout: '', stderr: '', output: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (text) => {
      result[stream] += text;
      result.output += text;
      onOutput?.(text);
    });
  }
  return { code: await exited, ...result };
}

/** Like `run`, but throws unless the program succeeds, and resolves to its standard output. */
export async function mustRun(argv, options) {
  const { code, stdout, output } = await run(argv, options);
  if (code !== 0) throw new Error(`${argv.join(' ')} ended with ${code}:\n${output}`);
  return stdout;
}

/**
 * Starts a long-running program in a process group of its own. `prefix` is a command that forks it, such as
 * `nsenter`; `pid` and the signals then mean the program, not that command.
 */
export function startProcess(argv, { prefix = [], ...options } = {}) {
  const { child, exited } = launch([...prefix, ...argv], options);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => (output = (output + text).slice(-KEPT_OUTPUT)));
  }
  const ended = new AbortController();
  exited.then(
    (code) => ended.abort(new Error(`${basename(argv[0])} ended with ${code}:\n${output}`)),
    (error) => ended.abort(error),
  );
  const send = (pid, signal) => {
    if (pid && child.exitCode === null && child.signalCode === null) kill(pid, signal);
  };

  return {
    child,
    exited,
    get pid() {
      return (prefix.length > 0 && childOf(child.pid)) || child.pid;
    },
    /** The end of what it has printed. */
    output: () => output,
    signal(signal) {
      send(this.pid, signal);
    },
    /**
     * nsenter stops itself when its program is stopped, and continues the program when it is continued itself. So a
     * thaw goes to nsenter alone, and must not come before nsenter has stopped.
     */
    async freeze() {
      this.signal('SIGSTOP');
      if (prefix.length > 0) await this.until(() => isStopped(child.pid), 'nsenter to stop');
    },
    thaw: () => send(child.pid, 'SIGCONT'),
    /** Like `eventually`, but gives up when the program ends, and quotes its output. */
    async until(attempt, what, timeout = 90_000) {
      try {
        return await eventually(attempt, { what, timeout, signal: ended.signal });
      } catch (error) {
        throw ended.signal.aborted ? error : new Error(`${error.message}\n${output}`, { cause: error });
      }
    },
    /** Resolves to the exit code, or to the name of the signal that ended it. One that lingers is killed. */
    async stop(signal = 'SIGKILL') {
      this.signal(signal);
      const timer = setTimeout(() => send(-child.pid, 'SIGKILL'), PATIENCE_MS);
      return exited.catch(() => undefined).finally(() => clearTimeout(timer));
    },
  };
}
