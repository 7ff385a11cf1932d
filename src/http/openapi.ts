import { replySchema, schemas, type Schema } from '../params/schemas.js';
import { version } from '../util/version.js';

const REPLY = { $ref: '#/components/schemas/Reply' };
const STATUSES = {
  200: 'Satisfied.',
  412: 'It was seen not to hold.',
  424: 'An object reported failure.',
  502: 'It could not be seen.',
  503: 'untild is shutting down.',
  '4XX': 'The request is refused; `msg` says what to change.',
};
const ROUTES = {
  wait: 'Answers when the check holds, an object reports failure, or time is up.',
  check: 'Reads the current state once, and does not wait.',
};
const OTHER_ROUTES = {
  '/v1/checks': ['The checks, with their schemas.', 'application/json'],
  '/v1/waits': ['Open and recent waits.', 'application/json'],
  '/v1/waits/{id}': ['One open or ended wait, in full.', 'application/json'],
  '/v1/overview': ['All waits, grouped as the page shows them. `filter` narrows them.', 'application/json'],
  '/openapi.json': ['This document.', 'application/json'],
  '/metrics': ['Prometheus metrics.', 'text/plain'],
  '/healthz': ['200 while the process serves. Needs no token.', 'application/json'],
  '/': ['A live page of open and recent waits.', 'text/html'],
} as const;
const OTHER_PARAMETERS: Record<string, object[]> = {
  '/v1/waits/{id}': [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }],
  '/v1/overview': ['filter', 'more'].map((name) => ({ name, in: 'query', schema: { type: 'string' } })),
};

/** The schema as it is published, in which a list parameter also accepts a single value. */
function published(schema: Schema): Schema {
  const widen = ([key, property]: [string, Schema]): [string, Schema] => [
    key,
    property.items ? { ...property, type: [...new Set([property.type!, property.items.type!].flat())] } : property,
  ];
  return { ...schema, properties: Object.fromEntries(Object.entries(schema.properties!).map(widen)) };
}

export function listChecks(): { name: string; description?: string; schema: Schema }[] {
  return [...schemas].map(([name, schema]) => ({ name, description: schema.description, schema: published(schema) }));
}

function operations(route: keyof typeof ROUTES, check: string, schema: Schema): object {
  const content = { 'application/json': { schema: REPLY }, 'text/plain': { schema: { type: 'string' } } };
  const responses = Object.fromEntries(
    Object.entries(STATUSES).map(([status, description]) => [status, { description, content }]),
  );
  const shared = { summary: ROUTES[route], description: schema.description, tags: [check], responses };
  const body = { schema: { $ref: `#/components/schemas/${schema.title}` } };
  const parameters = Object.keys(schema.properties!).map((name) => ({
    name,
    in: 'query',
    required: schema.required?.includes(name) ?? false,
    schema: { $ref: `${body.schema.$ref}/properties/${name}` },
  }));
  return {
    get: { ...shared, operationId: `get-${route}-${check}`, parameters },
    post: {
      ...shared,
      operationId: `post-${route}-${check}`,
      requestBody: { content: { 'application/json': body, 'application/x-www-form-urlencoded': body } },
    },
  };
}

/** OpenAPI 3.1, made from schemas/. */
export function openApi(): object {
  const paths: Record<string, object> = {};
  for (const route of ['wait', 'check'] as const) {
    for (const [check, schema] of schemas) paths[`/v1/${route}/${check}`] = operations(route, check, schema);
  }
  for (const [path, [summary, type]] of Object.entries(OTHER_ROUTES)) {
    const parameters = OTHER_PARAMETERS[path];
    paths[path] = { get: { summary, parameters, responses: { 200: { description: 'OK', content: { [type]: {} } } } } };
  }
  const results = { ...replySchema.properties!.results, items: REPLY };
  return {
    openapi: '3.1.0',
    info: { title: 'untild', version, description: 'Wait-until endpoints for Kubernetes and OpenShift installs.' },
    security: [{}, { token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Reply: { ...replySchema, properties: { ...replySchema.properties, results } },
        ...Object.fromEntries([...schemas.values()].map((schema) => [schema.title!, published(schema)])),
      },
    },
  };
}
