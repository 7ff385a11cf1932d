import type { Condition, KubeObject } from '../../kube/objects.js';
import type { Resource } from '../../query/kinds.js';
import { isRecord, oneLine } from '../../util/text.js';
import {
  conditionOf,
  conditionsOf,
  describeCondition,
  fromCondition,
  conditionIs,
  hasStatus,
  needCondition,
  isBadCondition,
  withBadConditions,
} from '../objects/status.js';
import { ifPermitted, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { statusWith } from '../stale/basis.js';
import { byGatewayApi } from './routes.js';
import type { KindRule, Rule } from './rule.js';

type Custom = KubeObject<unknown, Record<string, unknown>>;

interface Schema {
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
  type?: string;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
}

interface Validation {
  openAPIV3Schema?: Schema;
}

type Definition = KubeObject<{
  preserveUnknownFields?: boolean;
  validation?: Validation;
  versions?: { name: string; schema?: Validation }[];
}>;

const CRD_KIND = { name: 'customresourcedefinitions.apiextensions.k8s.io' };

/** Conditions that, while True, mean that Ready may describe something other than the spec. */
const NOT_SETTLED = /(Paused|Suspended|Reconciling|Progressing)$/;
/** A Deployment keeps Progressing=True when it is done, and some custom kinds copy that. */
const DONE_PROGRESSING = /Available|Complete|Succe/;
const PHASE_FIELDS = ['phase', 'state'];
const BAD_PHASE =
  /^(fail|error|degraded|unhealthy|not.?ready|pending|paused|suspended|progressing|creating|provisioning|initiali[sz]ing|updating|upgrading|deleting|terminating)/i;
/** Conditions that may stand for Ready. They are only suggested, since as a rule they let too much pass. */
const LIKE_READY = /(Ready|Available|Healthy|Established|Succeeded|Complete|Reconciled)$/;
const FIELDS_LISTED = 15;
const MAX_PHASE_LENGTH = 40;

/** The API server prunes every field that a schema has no room for. */
const hasRoom = (schema: Schema): boolean =>
  Boolean(schema['x-kubernetes-preserve-unknown-fields'] ?? schema.additionalProperties);

/** Whether the CRD lets a controller write a status. Some controllers write one without the subresource. */
function expectsStatus(
  { group, version, plural, hasStatusSubresource: hasSubresource = false }: Resource,
  related: Related,
): boolean {
  const spec = ifPermitted<Definition>(related, { kind: CRD_KIND, names: [`${plural}.${group}`] })?.[0]?.spec;
  const schema = (spec?.versions?.find(({ name }) => name === version)?.schema ?? spec?.validation)?.openAPIV3Schema;
  if (!schema) return hasSubresource;
  const status = schema.properties?.status;
  if (!status) return hasSubresource && Boolean(spec?.preserveUnknownFields || hasRoom(schema));
  const hasFields = status.type !== 'object' || Object.keys(status.properties ?? {}).length > 0;
  return hasFields || hasRoom(status) || Boolean(spec?.preserveUnknownFields);
}

function contradictsReady(condition: Condition): boolean {
  if (isBadCondition(condition)) return true;
  if (!NOT_SETTLED.test(condition.type) || !conditionIs(condition, 'True')) return false;
  return !(condition.type === 'Progressing' && DONE_PROGRESSING.test(String(condition.reason)));
}

/** What else in the status of an object that is Ready, or Accepted, says that it does not work. */
function objectionIn(object: Custom, is: string): ObjectResult | undefined {
  const condition = conditionsOf(object).find(contradictsReady);
  if (condition) {
    return { ...fromCondition(condition, condition.type), message: `it is ${is}, but ${describeCondition(condition)}` };
  }
  for (const field of PHASE_FIELDS) {
    const phase = object.status?.[field];
    if (typeof phase === 'string' && BAD_PHASE.test(phase)) {
      return pending('NotSettled', `it is ${is}, but status.${field} is ${oneLine(phase, MAX_PHASE_LENGTH)}`);
    }
  }
  return object.status?.ready === false ? pending('NotSettled', `it is ${is}, but status.ready is false`) : undefined;
}

function suggestRule(object: Custom): string {
  const condition = conditionsOf(object).find(({ type }) => LIKE_READY.test(type) && !type.startsWith('Not'));
  if (condition) return `condition=${condition.type}`;
  if (typeof object.status?.ready === 'boolean') return 'jsonpath={.status.ready}=true';
  const field = PHASE_FIELDS.find((each) => typeof object.status?.[each] === 'string');
  if (field) return `jsonpath={.status.${field}}=VALUE`;
  if (conditionsOf(object).length > 0) return 'condition=TYPE';
  return hasStatus(object) ? 'jsonpath={.status.FIELD}=VALUE' : 'exists';
}

/** The conditions and the phase with their values, and the other fields by name, since not every caller may read them. */
function describeStatus(object: Custom): string[] {
  const conditions = conditionsOf(object).map(({ type, status }) => `${type}=${status}`);
  const fields = Object.entries(isRecord(object.status) ? object.status : {})
    .filter(([field]) => field !== 'conditions')
    .map(([field, value]) => {
      const isPhase = PHASE_FIELDS.includes(field) && typeof value === 'string';
      return isPhase ? `${field}=${oneLine(value, MAX_PHASE_LENGTH)}` : field;
    });
  return [...conditions, ...fields].slice(0, FIELDS_LISTED);
}

function noSignal(object: Custom, { plural, group }: Resource): ObjectResult {
  const suggestion = { [`${plural}.${group}`]: suggestRule(object) };
  const has = describeStatus(object);
  if (has.length === 0) {
    return {
      ...pending('NoReadySignal', 'no controller has written its status'),
      suggestion,
      hint: 'Check that its operator runs.',
    };
  }
  const message = `it has no Ready condition; its status has ${has.join(', ')}`;
  return { ...withBadConditions(pending('NoReadySignal', message), object), suggestion };
}

function stalledIn(object: KubeObject): Condition | undefined {
  const stalled = conditionOf(object, 'Stalled');
  return stalled && conditionIs(stalled, 'True') ? stalled : undefined;
}

const evaluateCustom: Rule<Custom> = (object, related, { resource }) => {
  if (!hasStatus(object) && !expectsStatus(resource, related)) return PASS;
  const stalled = stalledIn(object);
  if (stalled) return { ...fromCondition(stalled, 'Stalled'), state: 'failed' };
  const attached = byGatewayApi(object);
  if (attached && attached !== PASS) return attached;
  if (!conditionOf(object, 'Ready'))
    return attached ? (objectionIn(object, 'Accepted') ?? PASS) : noSignal(object, resource);
  const ready = needCondition(object, 'Ready');
  if (ready !== PASS) return withBadConditions(ready, object);
  return objectionIn(object, 'Ready') ?? PASS;
};

/** The rule for any kind that has none of its own. With no Ready condition, only a kind that has no status passes. */
export const custom: KindRule = {
  evaluate: evaluateCustom as Rule,
  basisOf: (object) => ({
    ...statusWith(stalledIn(object) ? 'Stalled' : 'Ready'),
    // Finding the workloads of an object without a namespace would take those of the whole cluster.
    ownedWorkloads: object.metadata.namespace ? 'if any' : undefined,
  }),
};
