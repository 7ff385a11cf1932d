import type { ObjectCheck } from '../checks/shared/check.js';
import type { Cluster } from '../kube/cluster.js';
import type { KubeObject } from '../kube/objects.js';
import { View, type Update } from '../kube/view.js';
import { UnavailableError } from '../util/errors.js';

const NOT_YET = new UnavailableError('the first look at related objects has had no answer');

/** The other objects that a check asks for, by group, and which of its own objects asked for each group. */
export class RelatedObjects {
  readonly view: View;
  /** Why they can't be seen, if they can't. */
  error?: Error = NOT_YET;
  private readonly groups = new Map<string, Map<string, KubeObject>>();
  private readonly groupOf = new Map<string, string>();
  private readonly askers = new Map<string, Set<string>>();

  constructor(
    private readonly spec: NonNullable<ObjectCheck['related']>,
    cluster: Cluster,
    onUpdate: (update: Update) => void,
  ) {
    this.view = new View(cluster, spec.query, onUpdate);
  }

  get(group: string, asker: string): KubeObject[] {
    if (!this.askers.get(group)?.add(asker)) this.askers.set(group, new Set([asker]));
    if (this.error) throw this.error;
    return [...(this.groups.get(group)?.values() ?? [])];
  }

  /** Returns the askers that must be judged again. Each is forgotten until it asks again. */
  apply({ changes, reset, error }: Update): string[] {
    const touched = new Set(reset || error?.message !== this.error?.message ? this.askers.keys() : []);
    this.error = error;
    if (reset) for (const map of [this.groups, this.groupOf]) map.clear();
    for (const [key, object] of changes) {
      const old = this.groupOf.get(key);
      if (old !== undefined) {
        touched.add(old);
        this.groupOf.delete(key);
        const group = this.groups.get(old)!;
        if (group.delete(key) && group.size === 0) this.groups.delete(old);
      }
      if (!object) continue;
      const group = this.spec.groupOf(object);
      touched.add(group);
      this.groupOf.set(key, group);
      if (!this.groups.get(group)?.set(key, object)) this.groups.set(group, new Map([[key, object]]));
    }
    const askers = [...touched].flatMap((group) => [...(this.askers.get(group) ?? [])]);
    for (const group of touched) this.askers.delete(group);
    return askers;
  }
}
