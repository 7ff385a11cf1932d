import { conditionsOf } from '../../checks/objects/status.js';
import type { Blocker } from '../../checks/result.js';
import type { KubeObject } from '../../kube/objects.js';
import { isBuiltInGroup, type Resource } from '../../query/kinds.js';
import { kubernetes } from '../../util/data.js';
import { join, someOf } from '../../util/text.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';

/** As in "configmaps. has 1 resource instances, widgets.example.com has 2 resource instances". */
const REMAINING = /([a-z0-9-]+)\.([a-z0-9.-]*) has \d+ resource instances/g;
const KINDS_READ = 3;
const OBJECTS_NAMED = 3;

type Definition = KubeObject<{ versions?: { name: string; served?: boolean }[] }>;

function resourceOf(plural: string, group: string, version = 'v1', namespaced = true): Resource {
  return { group, version, plural, kind: join('.', plural, group), namespaced, watchable: true, aliases: [] };
}

function versionOf(plural: string, group: string, lookup: Lookup): string | undefined {
  if (isBuiltInGroup(group)) return undefined;
  const kind = resourceOf('customresourcedefinitions', 'apiextensions.k8s.io', 'v1', false);
  const [definition] = lookup.objects<Definition>({ kind, names: [`${plural}.${group}`] });
  return definition?.spec?.versions?.find(({ served }) => served)?.name;
}

const heldObjects = ifSeen((namespace: string, plural: string, group: string, lookup: Lookup) => {
  const kind = resourceOf(plural, group, versionOf(plural, group, lookup));
  const held = lookup
    .objects({ kind, namespace, metadataOnly: true })
    .filter(({ metadata }) => metadata.finalizers?.length);
  return held.slice(0, OBJECTS_NAMED).map(({ metadata: { name, finalizers = [] } }) => ({
    kind: 'Namespace',
    reason: 'FinalizersRemaining',
    message: `${kind.kind}/${name} is held by ${finalizers.join(', ')}`,
    isRoot: true,
  }));
});

/** A namespace that won't go says in its conditions which kinds are left in it. Their objects have the finalizers. */
export function leftInNamespace(namespace: KubeObject, lookup: Lookup): Cause[] {
  const said = conditionsOf(namespace)
    .filter(({ status, message }) => status === 'True' && message)
    .map(({ type, message = '' }) => ({ kind: 'Namespace', reason: type, message, quoted: message }));
  const kinds = said.flatMap(({ message }) => [...message.matchAll(REMAINING)]).slice(0, KINDS_READ);
  return [
    ...said,
    ...kinds.flatMap(([, plural = '', group = '']) => heldObjects(namespace.metadata.name, plural, group, lookup)),
  ];
}

/** The other namespaces that have an object of a missing one's kind and name. */
export const namesakes = ifSeen(({ name, namespace }: Blocker, kind: Resource, lookup: Lookup): Cause[] => {
  if (lookup.live && kubernetes.numerous_kinds.includes(kind.kind)) return [];
  const found = lookup.objects({ kind, namespace: '*', names: [name], metadataOnly: true });
  const places = found.map(({ metadata }) => metadata.namespace!).sort();
  if (places.length === 0 || places.includes(namespace!)) return [];
  const where = places.length > 1 ? `each of the namespaces ${someOf(places)}` : `namespace ${places[0]}`;
  return [{ kind: kind.kind, reason: 'InOtherNamespace', message: `there is one in ${where}` }];
});
