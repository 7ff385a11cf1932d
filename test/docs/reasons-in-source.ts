// Finds the reasons that untild itself can give, by the names of the parameters and fields that they are put in.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(import.meta.dirname, '../..');
const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(ROOT, folder, file));

/** The texts that an expression may come to, as both of those in `isGone ? 'Gone' : (reason ?? 'Waiting')`. */
function textsOf(node) {
  if (!node) return [];
  if (ts.isStringLiteral(node)) return [node.text];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(textsOf);
  if (ts.isBinaryExpression(node)) return [node.left, node.right].flatMap(textsOf);
  return ts.isParenthesizedExpression(node) ? textsOf(node.expression) : [];
}

/** The reason of a cause only chooses a hint, and the page has words of its own. Neither is in a reply. */
const NO_REPLY = /src\/(explain\/causes|board)\//;

const isReason = (name) => /reason$/i.test(name?.getText() ?? '');

export function reasonsInSource() {
  const files = filesIn('src', '.ts');
  const program = ts.createProgram(files, {
    module: ts.ModuleKind.NodeNext,
    noResolve: true,
    lib: ['lib.es2023.d.ts'],
    types: [],
  });
  const checker = program.getTypeChecker();
  const found = new Set();
  function visit(node) {
    const isCall = ts.isCallExpression(node) || ts.isNewExpression(node);
    const parameters = isCall ? (checker.getResolvedSignature(node)?.declaration?.parameters ?? []) : [];
    const values = parameters.flatMap(({ name }, index) => (isReason(name) ? node.arguments[index] : []));
    if (node.initializer && isReason(node.name)) values.push(node.initializer);
    for (const text of values.flatMap(textsOf)) if (text) found.add(text);
    ts.forEachChild(node, visit);
  }
  for (const file of files.filter((each) => !NO_REPLY.test(each))) visit(program.getSourceFile(file));
  return found;
}

export function reasonsInRules() {
  return filesIn('rules', '.yaml').flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/\breason: ['"]?([A-Z]\w*)['"]?\s*[,}\n]/g)].map(([, reason]) => reason),
  );
}
