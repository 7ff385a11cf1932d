import { isRecord } from '../../util/text.js';

/** What the caller's manifest or task result says of an object, beyond its name. */
export interface Applied {
  /** Taken only from a task's result. Applying an exported manifest makes an object with a different UID. */
  uid?: string;
  /** The image of each container, by the container's name. */
  images?: Record<string, string>;
}

const fieldOf = (value: unknown, field: string): unknown => (isRecord(value) ? value[field] : undefined);

/** The containers of a pod, or of the pod template of a workload or a CronJob. */
export function containersIn({ spec, kind }: { kind?: unknown; spec?: unknown }): unknown[] {
  const workloadSpec = fieldOf(fieldOf(spec, 'jobTemplate'), 'spec') ?? spec;
  const podSpec = kind === 'Pod' ? spec : fieldOf(fieldOf(workloadSpec, 'template'), 'spec');
  const lists = [fieldOf(podSpec, 'initContainers'), fieldOf(podSpec, 'containers')];
  return ([] as unknown[]).concat(...lists.filter((list) => Array.isArray(list)));
}

/** Each container's name, with its image. */
export function imagesOf(containers: unknown[]): [name: string, image: string][] {
  return containers.flatMap((container) => {
    const [name, image] = [fieldOf(container, 'name'), fieldOf(container, 'image') ?? ''];
    return typeof name === 'string' && typeof image === 'string' ? [[name, image]] : [];
  });
}
