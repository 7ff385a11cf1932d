import type { KubeObject } from '../../kube/objects.js';
import type { Applied } from '../../params/manifests/applied.js';
import type { JsonPath } from '../../query/jsonpath.js';
import type { Clause } from '../criteria/clause.js';
import type { Related } from '../reader.js';
import type { ObjectResult } from '../result.js';

/** The objects of one kind that an object owns, and that must be ready before it is. */
export interface OwnedKind {
  /** The kind, as a note names it. */
  name: string;
  /** Undefined if RBAC hides them, and the owner can pass without them. */
  find(related: Related): KubeObject[] | undefined;
  evaluate(object: KubeObject, related: Related): ObjectResult | undefined;
  /** The owner's blocker while there are none, if it must have one. */
  ifNone?: ObjectResult;
}

/** What a rule's answer rests on. That decides what has to be up to date before the answer counts. */
export interface Basis {
  /**
   * The most that the rule reads of the object. `objections` means that it passes unless the status reports a fault. A
   * controller may write such a status only on a fault, so its generation may stay behind for good.
   */
  reads: 'nothing' | 'spec' | 'objections' | 'status';
  /** The types of the conditions that decide. */
  conditions?: string[];
  /** The text of its CEL and JSONPath expressions, which may read conditions too. */
  expressions?: string[];
  /** Where the controller writes the generation that it has seen, if that is not `status.observedGeneration`. */
  generationPath?: JsonPath;
  /** Each of these is true once the controller has taken up the present spec. */
  observedWhen?: Clause[];
  /** It is untild's own rule for the kind, and so asks about the whole object and not about one field. */
  isBuiltIn?: boolean;
  /** The workloads that the object owns must be rolled out. They are `expected` where a rule says that it has some. */
  ownedWorkloads?: 'if any' | 'expected';
  owned?: OwnedKind[];
  applied?: Applied;
}

/** For a check on whether an object exists, or on its metadata. */
export const NO_STATUS: Basis = { reads: 'nothing' };

/** For a built-in rule that reads the status, and in it these conditions. */
export const statusWith = (...conditions: string[]): Basis => ({ reads: 'status', conditions, isBuiltIn: true });

/** For a built-in rule that reads the status, where no one condition decides. */
export const STATUS = statusWith();

export const READY_CONDITION = statusWith('Ready');
