import { createContext, Script } from 'node:vm';
import type * as Cel from '@bufbuild/cel';
import { now } from '../util/async.js';
import { codeOf, inKey, messageOf, RequestError } from '../util/errors.js';
import { isRecord, oneLine, own } from '../util/text.js';
import { charge } from './cost.js';

/** How long one evaluation may take. */
const LIMIT_MS = 50;
/** An expression gets a second try, since the first may have spent its time on compiling or garbage collection. */
const TRIES = 2;
/** A try that had less than this share of the limit on a CPU was held up by other processes, and is not counted. */
const BUSY_SHARE = 0.8;
const MAX_LENGTH = 65_536;
const MAX_PATTERNS = 100;
const MAX_ERROR_LENGTH = 200;
const TYPE_NAMES = ['bool', 'bytes', 'double', 'int', 'list', 'map', 'null_type', 'string', 'type', 'uint'];

/** `absent` means that the expression read a missing field, which may still appear. */
export type Result = boolean | { error: string; absent: boolean };

export interface Expression {
  text: string;
  /** The paths under `self` that it names, such as `status.phase`, and their prefixes. */
  reads: string[];
  /** `others` has a value for each further name that `parseCel` was given. */
  test(self: unknown, others?: Record<string, unknown>): Result;
}

type Expr = ReturnType<typeof Cel.parse>['expr'];

interface Matcher {
  test(text: string): boolean;
}

/** What `inspect` finds in an expression. */
interface Inspection {
  reads: string[];
  /** The field that each `all`, `exists` and the like walks, by the ID that its errors carry. */
  walked: Map<bigint, string>;
}

/** Compiled regular expressions. By itself the library compiles a pattern again for each call of `matches`. */
const patterns = new Map<string, Matcher>();

let library: { cel: typeof Cel; env: Cel.CelEnv } | undefined;

/** The library takes as long to load as the rest of untild, so it is loaded only for the first expression. */
export async function loadCel(): Promise<void> {
  if (library) return;
  const [cel, { strings }, { RE2JS }] = await Promise.all([
    import('@bufbuild/cel'),
    import('@bufbuild/cel/ext'),
    import('@bufbuild/re2'),
  ]);
  const compile = (pattern: string): Matcher => {
    if (patterns.size >= MAX_PATTERNS) patterns.clear();
    if (!patterns.has(pattern)) patterns.set(pattern, RE2JS.compile(pattern));
    return patterns.get(pattern)!;
  };
  // The time limit can't stop a single allocation, so nothing may build a huge value in one step.
  const { STRING, BYTES } = cel.CelScalar;
  const fits = (left: { length: number }, right: { length: number }): true => {
    if (left.length + right.length > MAX_LENGTH) throw new Error(`+ would give more than ${MAX_LENGTH} characters`);
    return true;
  };
  const funcs = [
    ...strings.filter(({ name }) => !['replace', 'join', 'format'].includes(name)),
    cel.celFunc('_+_', [STRING, STRING], STRING, (left, right) => fits(left, right) && left + right),
    cel.celFunc('_+_', [BYTES, BYTES], BYTES, (left, right) => fits(left, right) && Buffer.concat([left, right])),
  ];
  library = { cel, env: cel.celEnv({ funcs, re2: { compile } }) };
}

/** Whole numbers become ints, or `self.spec.replicas + 1` would find no overload. */
function toInput(value: unknown): Cel.CelInput {
  if (Array.isArray(value)) return value.map(toInput);
  if (isRecord(value)) return new Map(Object.entries(value).map(([key, item]) => [key, toInput(item)]));
  return Number.isSafeInteger(value) ? BigInt(value as number) : (value as Cel.CelInput);
}

/** The value at one of an expression's `reads`. */
export function valueAt(self: unknown, path: string): unknown {
  return path.split('.').reduce((parent, key) => (isRecord(parent) ? own(parent, key) : undefined), self);
}

function constant(expr?: Expr): string | undefined {
  const kind = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
  return kind?.case === 'stringValue' ? kind.value : undefined;
}

/** Refuses unknown names and functions, and notes what is read. Returns the path that `expr` stands for, if any. */
function inspect(expr: Expr | undefined, scope: string[], inspection: Inspection): string | undefined {
  const visit = (child?: Expr, names = scope): string | undefined => inspect(child, names, inspection);
  const field = (parent?: string, name?: string): string | undefined => {
    if (parent === undefined || name === undefined) return undefined;
    inspection.reads.push(`${parent}.${name}`.slice('self.'.length));
    return `${parent}.${name}`;
  };
  const node = expr?.exprKind;
  switch (node?.case) {
    case 'identExpr': {
      const { name } = node.value;
      if (!scope.includes(name))
        throw new RequestError(`"${name}" is unknown; write self.${name}, or "${name}" for text`);
      return name === 'self' ? name : undefined;
    }
    case 'selectExpr':
      return field(visit(node.value.operand), node.value.field);
    case 'callExpr': {
      const { function: name, target, args } = node.value;
      if (/^[a-z]/i.test(name) && !library!.env.funcs.find(name))
        throw new RequestError(`there is no function "${name}"`);
      visit(target);
      const paths = args.map((arg) => visit(arg));
      if (name === '@in') field(paths[1], constant(args[0]));
      return name === '_[_]' ? field(paths[0], constant(args[1])) : undefined;
    }
    case 'listExpr':
      node.value.elements.forEach((element) => visit(element));
      break;
    case 'structExpr':
      for (const { keyKind, value } of node.value.entries) {
        if (keyKind.case === 'mapKey') visit(keyKind.value);
        visit(value);
      }
      break;
    case 'comprehensionExpr': {
      const { iterRange, iterVar, accuVar, loopStep } = node.value;
      visit(iterRange);
      if (iterRange?.exprKind.case === 'selectExpr') inspection.walked.set(expr!.id, iterRange.exprKind.value.field);
      visit(loopStep, [...scope, iterVar, accuVar]);
    }
  }
  return undefined;
}

// The script is this fixed text. node:vm is here only for its timeout, which can stop the interpreter midway.
const sandbox = createContext({ run: undefined });
const call = new Script('run()');

function cpuMsSince(before: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Runs CEL within the time limit. Only time on a CPU counts against it, so a busy machine fails no expression. */
function bounded<T>(run: () => T): T {
  let timeout = LIMIT_MS;
  let overruns = 0;
  while (overruns < TRIES) {
    const before = process.cpuUsage();
    try {
      sandbox.run = run;
      return call.runInContext(sandbox, { timeout }) as T;
    } catch (error) {
      if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      // A matcher that was stopped midway may be left inconsistent.
      patterns.clear();
      if (cpuMsSince(before) >= LIMIT_MS * BUSY_SHARE) overruns += 1;
      else timeout *= 2;
    } finally {
      sandbox.run = undefined;
    }
  }
  throw new RequestError(`takes more than ${LIMIT_MS} ms on one object; simplify it`, 400, 'ExpressionTooCostly');
}

function describeError({ message, exprId }: Cel.CelError, self: unknown, { reads, walked }: Inspection): Result {
  const error = oneLine(message, MAX_ERROR_LENGTH);
  // The library has no error codes, so its words are all that tells one error from another.
  if (!message.includes('null_type')) {
    return { error, absent: /^field not found|^index -?\d+ out of bounds/.test(message) };
  }
  const name = reads.find((path) => valueAt(self, path) === null) ?? walked.get(exprId ?? -1n);
  return { error: name ? `${name} is null` : error, absent: true };
}

/** Compiles the CEL in parameter `key`, which may use `self` and `otherNames`. `loadCel` must have finished. */
export function parseCel(key: string, text: string, otherNames: string[] = []): Expression {
  const { cel, env } = library!;
  const inspection: Inspection = { reads: [], walked: new Map() };
  const program = inKey(key, () => {
    try {
      const parsed = bounded(() => cel.parse(text));
      inspect(parsed.expr, ['self', ...otherNames, ...TYPE_NAMES], inspection);
      return cel.plan(env, parsed);
    } catch (error) {
      if (error instanceof RequestError) throw error;
      if (/\.\?|\[\?/.test(text)) {
        throw new RequestError(
          'optional fields (.?) are not supported; write has(self.status.conditions) && ... instead',
        );
      }
      const why = oneLine(messageOf(error), MAX_ERROR_LENGTH);
      throw new RequestError(`does not parse as CEL (${why}); write as in self.status.phase == "Bound"`);
    }
  });
  const run = (self: unknown, others: Record<string, unknown> = {}): Result => {
    const [began, before] = [now(), process.cpuUsage()];
    const input: Record<string, Cel.CelInput> = { self: toInput(self) };
    for (const name of otherNames) input[name] = toInput(others[name]);
    const value = inKey(key, () => bounded(() => program(input)));
    // Each measure can be too high: elapsed time on a busy machine, and CPU time while other threads work. The cap
    // keeps one long garbage collection from failing a cheap expression.
    charge(Math.min(now() - began, cpuMsSince(before), LIMIT_MS * BUSY_SHARE));
    if (typeof value === 'boolean') return value;
    if (cel.isCelError(value)) return describeError(value, self, inspection);
    return { error: 'its value is neither true nor false', absent: false };
  };
  // An object never changes, and one that is owned is judged again with each change to its siblings.
  const known = new WeakMap<object, Result>();
  function test(self: unknown, others?: Record<string, unknown>): Result {
    if (otherNames.length > 0 || !isRecord(self)) return run(self, others);
    if (!known.has(self)) known.set(self, run(self));
    return known.get(self)!;
  }
  return { text, reads: inspection.reads, test };
}
