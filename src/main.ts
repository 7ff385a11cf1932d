#!/usr/bin/env node
import { setMaxListeners } from 'node:events';
import { Command, CommanderError } from 'commander';
import {
  kubectlFlags,
  overridesFlag,
  serveFlags,
  sourceFlags,
  UsageError,
  withCommandFirst,
  withPlainFlags,
  type ServeOptions,
  type SourceOptions,
} from './cli/options.js';
import { withSourceLines } from './cli/stack.js';
import { messageOf, RequestError } from './util/errors.js';
import { maskForms } from './util/mask.js';
import { quote } from './util/text.js';
import { version } from './util/version.js';

const EXAMPLES = `
Examples:
  untild                                     serve on 127.0.0.1:8642
  curl --fail-with-body 'localhost:8642/v1/wait/node-ready?name=node-1&timeout=10m'
  untild wait node-ready min_count=3 timeout=10m
  untild wait resource kind=crd name=widgets.example.com for=condition=Established
  untild wait deployment/web -n shop --for=condition=Available
  helm get manifest shop -n shop | untild wait -f - -n shop
  untild checks rollout                      the parameters of one check
  untild explain PodsUnavailable             what a reason means, and what to do

"untild serve --help" lists the flags. "untild wait" exits 0 (satisfied), 1 (timeout),
2 (bad request), 3 (failed) or 4 (unknown).`;

/** A closed pipe, as after `| head -1`, would crash the process with the exit code of a timeout. */
function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
}

const print = (text: string): Promise<void> => new Promise((resolve) => process.stdout.write(text, () => resolve()));

/** commander quotes an unknown flag with its value, as in kubectl's `--token=SECRET`. */
const withoutValue = (message: string): string => maskForms(message.replace(/(unknown option '[^='\s]+)=.*'/s, "$1'"));

const program = new Command('untild')
  .description('Wait-until endpoints for Kubernetes and OpenShift installs.')
  .version(version)
  .addHelpText('afterAll', EXAMPLES)
  .configureOutput({ outputError: (text, write) => write(withoutValue(text)) })
  .exitOverride();

// Each command loads only what it needs: `wait` has no use for a web server.
const serve = program
  .command('serve', { isDefault: true })
  .description('serve the HTTP API (the default)')
  .allowExcessArguments()
  .action(async (options: ServeOptions, { args: [word] }: Command) => {
    // As the default, this also gets a misspelt command.
    if (word !== undefined)
      throw new UsageError(`unexpected ${quote(word)}; the commands are serve, wait, checks, explain and health`);
    await (await import('./cli/serve.js')).serve(options);
  });
for (const flag of [...serveFlags(), ...sourceFlags()]) serve.addOption(flag);

const wait = program
  .command('wait [words...]')
  .usage('CHECK [key=value...] | KIND/NAME... | KIND [NAME...] | -f PATH')
  .description('run one wait with no server; add format=json for the whole reply')
  .option('--stdin', 'read more parameters from stdin, as JSON or YAML, which keeps them out of the process list')
  .option('--report <folder>', 'write junit.xml, summary.md and reply.json there')
  .option('-q, --quiet', 'print only the result, and no progress')
  .showHelpAfterError('Parameters are key=value, as in: untild wait node-ready name=node-1 timeout=10m')
  .hook('preAction', outliveReaders)
  .action(async (words: string[], options: SourceOptions) => {
    process.exitCode = await (await import('./cli/wait.js')).wait(words, options);
  });
for (const flag of [...sourceFlags(), overridesFlag(), ...kubectlFlags()]) wait.addOption(flag);

program
  .command('checks [check]')
  .description('list the checks, or the parameters of one')
  .hook('preAction', outliveReaders)
  .action(async (check?: string) => print((await import('./cli/checks.js')).describeChecks(check)));

program
  .command('explain [reason]')
  .description('say what a reason in a reply means and what to do, or list the reasons')
  .hook('preAction', outliveReaders)
  .action(async (reason?: string) => print((await import('./cli/explain.js')).explainReason(reason)));

const health = program
  .command('health')
  .description('exit 0 if untild serves on --listen, else 1; for probes')
  .action(async (options: ServeOptions) => {
    process.exitCode = await (await import('./cli/health.js')).health(options);
  });
for (const flag of serveFlags()) if (['listen', 'tls-cert'].includes(flag.name())) health.addOption(flag);

const args = withCommandFirst(program, withPlainFlags(process.argv.slice(2)));

async function reportFailure(error: unknown): Promise<void> {
  const isTold = error instanceof CommanderError;
  if (isTold && error.exitCode === 0) return;
  const isUsage = isTold || error instanceof UsageError || error instanceof RequestError;
  // Never 1, which a script would take for a timeout.
  process.exitCode = isUsage ? 2 : 4;
  if (!isTold) console.error('untild:', isUsage ? error.message : withSourceLines(error));
  if (isUsage) (await import('./cli/report.js')).reportRefusal(args, withoutValue(messageOf(error)));
}

// Many listeners share one wait's or one connection's signal, so Node's warning of a leak would be wrong.
setMaxListeners(0);
process.on('uncaughtExceptionMonitor', withSourceLines);
// There is no top-level await, which a single executable's CommonJS could not hold.
void program
  .parseAsync(args, { from: 'user' })
  .catch(reportFailure)
  .finally(() => process.exit());
