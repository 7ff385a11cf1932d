import type { ClauseParams } from '../params/rules.js';
import type { ResourceParams } from '../params/types.js';
import { kindNamed } from '../query/kinds.js';
import { RequestError } from '../util/errors.js';
import type { ObjectCheck } from './check.js';
import { Criteria } from './criteria/criteria.js';

const asClauses = (cel?: string): ClauseParams[] => (cel === undefined ? [] : [{ cel }]);

export function resource(params: ResourceParams): ObjectCheck {
  const criteria = new Criteria({
    for: params.for,
    until: asClauses(params.until),
    fail_when: asClauses(params.fail_when),
  });
  const forDelete = criteria.forms.some(({ form }) => form === 'delete');
  const needsAnObject = params.until !== undefined || criteria.forms.some(({ form }) => form !== 'delete');
  if (forDelete && needsAnObject) {
    throw new RequestError(
      'for: delete cannot be given with another "for" or with "until"; to choose what must go, use "where"',
    );
  }
  if (params.exact_count === 0 && needsAnObject) {
    throw new RequestError(
      'exact_count: 0 leaves no object for "for" or "until" to test; to choose what must go, use "where"',
    );
  }
  return {
    kind: kindNamed(params.kind, params.api_version),
    choose: params,
    noun: criteria.onlyExistence ? '% exist' : '% as wanted',
    absence: { forDelete, missingKindOk: params.missing_kind_ok },
    keepsFinished: (object) => !criteria.onlyExistence && criteria.keepsFinished(object),
    admit(resource) {
      criteria.admit(resource);
      if (forDelete && resource.namespaced && !params.namespace) {
        throw new RequestError(
          'namespace: is required with for=delete, since in the wrong namespace everything looks deleted',
        );
      }
    },
    basisOf: () => criteria.basis,
    evaluate: (object) => criteria.evaluate(object),
  };
}
