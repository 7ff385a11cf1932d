// Writes the files that are made from schemas/, rules/ and data/. With --check it only says which are out of date.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { compile } from 'json-schema-to-typescript';
import { format, resolveConfig } from 'prettier';
import { listSchemas, ownProperties, readSchema } from '../src/params/schema-files.js';
import { replySchema } from '../src/params/schemas.js';
import { reasons } from '../src/util/data.js';

const folder = (path) => listSchemas(path).map((name) => ({ ...readSchema(`${path}/${name}.json`), name }));
const common = folder('common');
const checks = folder('checks');
const groupsOf = (schema) => (schema.allOf ?? []).map(({ $ref }) => readSchema($ref.replace('../', '')));
const NOTE = 'Made from schemas/ by `npm run generate`.';

async function types() {
  const bare = (schema) =>
    JSON.parse(JSON.stringify(schema, (key, value) => (key === 'description' ? undefined : value)));
  const options = { bannerComment: '', additionalProperties: false, ignoreMinAndMaxItems: true, format: false };
  const parts = [`// ${NOTE}\n`, await compile(bare(replySchema), 'Reply', options)];
  for (const schema of [...common, ...checks]) {
    const properties = ownProperties(schema);
    // Validation fills in defaults, so those keys are always there.
    const required = [
      ...(schema.required ?? []),
      ...Object.keys(properties).filter((key) => 'default' in properties[key]),
    ];
    const bases = groupsOf(schema).map(({ title }) => title);
    const code = await compile(bare({ type: 'object', properties, required }), schema.title, options);
    if (Object.keys(properties).length === 0) parts.push(`export type ${schema.title} = ${bases.join(' & ')};\n`);
    else parts.push(bases.length > 0 ? code.replace('{', `extends ${bases.join(', ')} {`) : code);
  }
  return parts.join('\n').replace(/^\s*\/\*\*[^]*?\*\/\n/gm, '');
}

function table(schema) {
  const rows = Object.entries(ownProperties(schema)).map(([key, property]) => {
    const words = { array: 'list', object: 'map' };
    const plain = [property.type].flat().map((type) => words[type] ?? type);
    const type = property.enum?.map((word) => `\`${word}\``).join(', ') ?? property['x-type'] ?? plain.join(' or ');
    const fallback = 'default' in property ? `\`${property.default}\`` : '';
    return `| \`${key}\` | ${type} | ${schema.required?.includes(key) ? 'required' : fallback} | ${property.description} |`;
  });
  return rows.length > 0 ? ['| parameter | type | default | meaning |', '|-|-|-|-|', ...rows].join('\n') : '';
}

function reference() {
  const link = (title) => `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`;
  const section = (check) => {
    const groups = groupsOf(check).map(({ description }) => link(description));
    const example = `\`\`\`json\n${JSON.stringify(check.examples[0])}\n\`\`\``;
    return [`### ${check.name}`, check.description, table(check), `Also takes: ${groups.join('; ')}.`, example];
  };
  return [
    `<!-- ${NOTE} -->`,
    '# Checks',
    'This page lists every check and its parameters. [The API](api.md#parameters) says how to write values, and [When a wait passes](passing.md) has the rules that all checks share.',
    checks.map(({ name }) => link(name)).join(' · '),
    '## Common parameters',
    ...common.flatMap((group) => [`### ${group.description}`, table(group)]),
    '## Each check',
    ...checks.flatMap(section),
  ].join('\n\n');
}

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

/** A page with `text` between its comments `<!-- name -->` and `<!-- /name -->`. */
const filledIn = (path, name, text) =>
  read(path).replace(new RegExp(`(?<=<!-- ${name} -->)[^]*(?=<!-- /${name} -->)`), () => `\n\n${text}\n\n`);

/** The products that the first lines of the files in rules/ name. */
function productTable() {
  const rows = readdirSync(new URL('../rules', import.meta.url)).map((file) => {
    const [, product, source] = /^# (.*?): (.*)/.exec(read(`rules/${file}`));
    return `| [${product}](../rules/${file}) | ${source} |`;
  });
  return ['| Product | Written from |', '|-|-|', ...rows].join('\n');
}

function reasonTables() {
  const sections = Object.entries(reasons).map(([topic, group]) => {
    const rows = Object.entries(group).map(([reason, entry]) => `| \`${reason}\` | ${entry.means} | ${entry.do} |`);
    return [`### ${topic}`, '', '| Reason | Meaning | What to do |', '|-|-|-|', ...rows].join('\n');
  });
  return sections.join('\n\n');
}

const files = {
  'src/params/types.ts': await types(),
  'docs/checks.md': reference(),
  'docs/ready.md': filledIn('docs/ready.md', 'products', productTable()),
  'docs/failures.md': filledIn('docs/failures.md', 'reasons', reasonTables()),
};
for (const [path, text] of Object.entries(files)) {
  const filepath = fileURLToPath(new URL(`../${path}`, import.meta.url));
  const made = await format(text, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) writeFileSync(filepath, made);
  else if (made !== readFileSync(filepath, 'utf8')) {
    console.error(`${path} is out of date: run npm run generate`);
    process.exitCode = 1;
  }
}
