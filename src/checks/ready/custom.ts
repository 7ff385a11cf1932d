import type { Condition, KubeObject } from '../../kube/objects.js';
import type { Resource } from '../../query/kinds.js';
import { isRecord, oneLine } from '../../util/text.js';
import type { Related } from '../shared/check.js';
import { PASS, pending, type ObjectResult } from '../shared/result.js';
import {
  conditionOf,
  conditionsOf,
  describeCondition,
  fromCondition,
  hasStatus,
  isBehind,
  needCondition,
  reportsTrouble,
  staleness,
  withTroubles,
} from '../shared/status.js';
import { ifPermitted, type Rule } from './rule.js';

type Custom = KubeObject<unknown, Record<string, unknown>>;

interface Schema {
  openAPIV3Schema?: { properties?: Record<string, unknown> };
}
type Definition = KubeObject<{ validation?: Schema; versions?: { name: string; schema?: Schema }[] }>;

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

/** Whether a controller is meant to write a status. Some do so without the subresource, but their schema has one. */
function expectsStatus(resource: Resource, related: Related): boolean {
  if (resource.hasStatus) return true;
  const { group, version, plural } = resource;
  const [definition] = ifPermitted<Definition>(related, { kind: CRD_KIND, names: [`${plural}.${group}`] }) ?? [];
  const schema =
    definition?.spec?.versions?.find(({ name }) => name === version)?.schema ?? definition?.spec?.validation;
  return schema?.openAPIV3Schema?.properties?.status !== undefined;
}

function contradictsReady(condition: Condition): boolean {
  if (reportsTrouble(condition)) return true;
  if (!NOT_SETTLED.test(condition.type) || !hasStatus(condition, 'True')) return false;
  return !(condition.type === 'Progressing' && DONE_PROGRESSING.test(String(condition.reason)));
}

/** What else in the status of an object with Ready=True says that it is not. */
function objectionIn(object: Custom): ObjectResult | undefined {
  const condition = conditionsOf(object).find(contradictsReady);
  if (condition) {
    return { ...fromCondition(condition, condition.type), message: `it is Ready, but ${describeCondition(condition)}` };
  }
  for (const field of PHASE_FIELDS) {
    const phase = object.status?.[field];
    if (typeof phase === 'string' && BAD_PHASE.test(phase)) {
      return pending('NotSettled', `it is Ready, but status.${field} is ${oneLine(phase, MAX_PHASE_LENGTH)}`);
    }
  }
  return object.status?.ready === false ? pending('NotSettled', 'it is Ready, but status.ready is false') : undefined;
}

function suggestRule(object: Custom): string {
  const condition = conditionsOf(object).find(({ type }) => LIKE_READY.test(type) && !type.startsWith('Not'));
  if (condition) return `condition=${condition.type}`;
  if (typeof object.status?.ready === 'boolean') return 'jsonpath={.status.ready}=true';
  const field = PHASE_FIELDS.find((each) => typeof object.status?.[each] === 'string');
  if (field) return `jsonpath={.status.${field}}=VALUE`;
  if (conditionsOf(object).length > 0) return 'condition=TYPE';
  return Object.keys(object.status ?? {}).length > 0 ? 'jsonpath={.status.FIELD}=VALUE' : 'exists';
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

function noSignal(object: Custom): ObjectResult {
  const rule = JSON.stringify({ [object.kind]: suggestRule(object) });
  const hint = `If this kind never has a Ready condition, add rules=${rule}.`;
  const has = describeStatus(object);
  if (has.length === 0) {
    const unseen = pending('NoReadySignal', 'no controller has written its status');
    return { ...unseen, hint: `Check that its operator runs. ${hint}` };
  }
  const message = `it has no Ready condition; its status has ${has.join(', ')}`;
  return withTroubles({ ...pending('NoReadySignal', message), hint }, object);
}

/** Any kind without a rule of its own. It never passes on silence, unless it is a kind that has no status. */
export const custom: Rule<Custom> = (object, related, { resource }) => {
  const isSilent = Object.keys(object.status ?? {}).length === 0;
  if (isSilent && !expectsStatus(resource, related)) return PASS;

  const stalled = conditionOf(object, 'Stalled');
  const stalledAt = stalled?.observedGeneration ?? object.status?.observedGeneration;
  if (stalled && hasStatus(stalled, 'True') && !isBehind(object, stalledAt)) {
    return { ...fromCondition(stalled, 'Stalled'), state: 'failed' };
  }
  const stale = staleness(object, (type) => type.toLowerCase() === 'ready');
  if (stale) return stale;
  if (!conditionOf(object, 'Ready')) return noSignal(object);
  const ready = needCondition(object, 'Ready');
  if (ready !== PASS) return withTroubles(ready, object);
  return objectionIn(object) ?? PASS;
};
