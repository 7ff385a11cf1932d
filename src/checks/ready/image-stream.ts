import type { Condition, KubeObject } from '../../kube/objects.js';
import { fromCondition } from '../objects/status.js';
import { PASS, pending } from '../result.js';
import type { Rule } from './rule.js';

type ImageStream = KubeObject<
  { tags?: { name: string; generation?: number; from?: { kind?: string; name?: string } }[] },
  { tags?: { tag: string; items?: { generation: number }[] | null; conditions?: Condition[] }[] }
>;

/** Only a tag from a registry is imported. Any other gets its image from a build or a push, which may come much later. */
export const imageStream: Rule<ImageStream> = ({ spec, status }) => {
  for (const { name, generation = 0, from } of spec?.tags ?? []) {
    if (from?.kind !== 'DockerImage') continue;
    const { items, conditions } = status?.tags?.find(({ tag }) => tag === name) ?? {};
    const refusal = conditions?.find((each) => each.type === 'ImportSuccess' && each.status === 'False');
    if (refusal) {
      const { message, since } = fromCondition(refusal, '');
      return pending('ImportFailed', `tag ${name}: ${message}`, since);
    }
    const isImported = items?.some((item) => item.generation >= generation);
    if (!isImported) return pending('NotImported', `tag ${name} has not been imported from ${from.name} yet`);
  }
  return PASS;
};
