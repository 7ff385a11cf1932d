import { InvalidArgumentError, Option, type Command } from 'commander';
import { messageOf } from '../util/errors.js';

/** The flags that both `serve` and `wait` take. */
export interface SourceOptions {
  kubeconfig?: string;
  context?: string[];
  runtimeSocket?: string[];
  staticPodDir?: string;
  kubeletUnit?: string;
  allowTarget?: string[];
  credentials?: string;
  /** Only `wait` has this flag. */
  kubeconfigOverrides?: string;
  rules?: string;
}

export interface ServeOptions extends SourceOptions {
  listen: string;
  tokenFile?: string;
  trustLocal?: boolean;
  tlsCert?: string;
  tlsKey?: string;
  maxWaits: number;
  logLevel: string;
}

/** A flag that is wrong. The command exits 2 with its message. */
export class UsageError extends Error {}

/** Runs what reads a flag's value, and puts the flag in front of its error. */
export function inFlag<T>(flag: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UsageError(`${flag}: ${messageOf(error)}`);
  }
}

function nonEmpty(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It is empty; is a variable unset?');
  return value;
}

/** Every flag is also a variable: `--token-file` is UNTILD_TOKEN_FILE. */
function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`UNTILD_${option.name().replaceAll('-', '_').toUpperCase()}`).argParser(nonEmpty);
}

/** A flag that may be repeated. Its environment variable takes a list with commas. */
function repeatable(flags: string, description: string): Option {
  const add = (value: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...value.split(',').map((item) => nonEmpty(item.trim())),
  ];
  return flag(flags, `${description}; repeatable`).argParser(add);
}

/** commander would take any value of the variable, `false` too, for true. */
function toggle(name: string, description: string): Option {
  return flag(`${name} [yes|no]`, description)
    .preset('yes')
    .argParser((value) => {
      if (!/^(true|yes|on|1|false|no|off|0|)$/i.test(value)) throw new InvalidArgumentError('Write true or false.');
      return /^(true|yes|on|1)$/i.test(value);
    });
}

function positive(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Write a whole number above 0.');
  return Number(value);
}

export const sourceFlags = (): Option[] => [
  flag('--kubeconfig <file>', 'may not exist yet; default: KUBECONFIG, ~/.kube/config, in-cluster'),
  repeatable('--context <name>', 'a context that callers may name; the first is the default'),
  repeatable('--runtime-socket <name=path>', 'where containerd, cri-o, cri-dockerd, docker or podman listens'),
  flag('--static-pod-dir <folder>', "the kubelet's manifests; default: as the distribution has it"),
  flag('--kubelet-unit <name>', "the kubelet's systemd unit; default: as the distribution has it"),
  repeatable('--allow-target <target>', 'a HOST[:PORT], *.DOMAIN or CIDR that http and tcp may reach'),
  flag('--credentials <file>', 'named credentials for http'),
  flag('--rules <file>', 'your own rules for the check "ready"'),
];

export const overridesFlag = (): Option =>
  flag('--kubeconfig-overrides <file>', "a cluster and a user, whose fields replace the kubeconfig's");

/** The flags of `kubectl wait`. They have no variables, since they say what to wait for and not where. */
export interface KubectlOptions {
  namespace?: string;
  allNamespaces?: boolean;
  selector?: string;
  fieldSelector?: string;
  all?: boolean;
  filename?: string[];
  for?: string[];
  timeout?: string;
  kustomize?: string;
  output?: 'name' | 'json';
}

export function kubectlFlags(): Option[] {
  // kubectl also takes `-n=shop`.
  const value = (text: string): string => nonEmpty(text.replace(/^=/, ''));
  const append = (text: string, earlier: string[] = []): string[] => [...earlier, value(text)];
  return [
    new Option('-n, --namespace <name>', 'the namespace, or the default for objects in files').argParser(value),
    new Option('-A, --all-namespaces', 'look in every namespace'),
    new Option('-l, --selector <labels>', 'choose by label').argParser(value),
    new Option('--field-selector <fields>', 'choose by field').argParser(value),
    new Option('--all', 'choose every object of the kind'),
    new Option('-f, --filename <path>', 'manifests in a file, in a folder, or on stdin (-); repeatable').argParser(
      append,
    ),
    new Option('-R, --recursive', 'the default, as with kubectl wait: the folders in a folder are read too'),
    new Option('--for <condition>', 'as with kubectl wait; repeatable; default: the check "ready"').argParser(append),
    new Option('--timeout <duration>', 'default: 30s with --for, as with kubectl wait, and otherwise 5m').argParser(
      value,
    ),
    new Option('-o, --output <form>', 'name: the objects that passed; json: the reply').choices(['name', 'json']),
    new Option('--request-timeout <duration>', 'has no effect, since a request that hangs is repeated'),
    new Option('-k, --kustomize <folder>').hideHelp(),
  ].map((option) => option.helpGroup("kubectl's flags:"));
}

/** kubectl takes a value on a flag that needs none, as in `--all=true`, and `-o=name`. commander does not. */
export function withPlainFlags(argv: string[]): string[] {
  return argv.flatMap((word) => {
    const [, name, value] = /^(--all|--all-namespaces|--recursive|-A|-R)=(true|false)$/i.exec(word) ?? [];
    if (!name) return word.replace(/^-o=/, '-o');
    return value!.toLowerCase() === 'true' ? name : [];
  });
}

/** As with kubectl, flags may come before the command: `untild -n shop wait ...`. */
export function withCommandFirst({ commands }: Command, args: string[]): string[] {
  const withValue = commands.flatMap(({ options }) => options.filter(({ required }) => required));
  const isValue = (index: number): boolean =>
    index > 0 && withValue.some(({ short, long }) => [short, long].includes(args[index - 1]));
  const first = args.findIndex((word, index) => !word.startsWith('-') && !isValue(index));
  const isCommand = commands.some((command) => command.name() === args[first]);
  return isCommand ? [args[first]!, ...args.toSpliced(first, 1)] : args;
}

export const serveFlags = (): Option[] => [
  flag('--listen <address>', 'HOST:PORT, [::1]:PORT or unix:PATH').default('127.0.0.1:8642'),
  flag('--token-file <file>', 'callers send it as a bearer token; required off loopback'),
  toggle('--trust-local', 'loopback callers without a token may read the contents of objects'),
  flag('--tls-cert <file>', 'serve HTTPS with this certificate'),
  flag('--tls-key <file>', 'and this key'),
  flag('--max-waits <count>', 'more open waits get 429').argParser(positive).default(20_000),
  flag('--log-level <level>', 'of the JSON lines on stderr')
    .choices(['info', 'warn', 'error', 'silent'])
    .default('info'),
];
