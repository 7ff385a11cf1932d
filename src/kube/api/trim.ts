import type { KubeObject, Node, NodeImage } from '../objects.js';

/** Annotations in which tools repeat a Secret's values. */
const REPEATS_SECRET = /last-applied|original|token-secret\.value|\/applied$/;
const IMAGES_KEPT = 20_000;

/** The latest entry of any node's `status.images`, by the image's first name. */
const knownImages = new Map<string | undefined, NodeImage>();

function dropValues(secret: KubeObject & { data?: Record<string, string>; dataKeys?: string[] }): void {
  const values = Object.entries(secret.data ?? {}).filter(([, value]) => value);
  const { annotations = {} } = secret.metadata;
  for (const key of Object.keys(annotations)) if (REPEATS_SECRET.test(key)) delete annotations[key];
  secret.dataKeys = values.map(([key]) => key).sort();
  delete secret.data;
}

/** Lets nodes share their equal image entries, which are most of a Node's memory. */
function shareImages(images: NodeImage[]): void {
  if (knownImages.size > IMAGES_KEPT) knownImages.clear();
  for (const [index, image] of images.entries()) {
    const { names, sizeBytes } = image;
    const known = knownImages.get(names?.[0]);
    const same = known?.names?.length === names?.length && names?.every((name, at) => name === known!.names![at]);
    if (same && known && known.sizeBytes === sizeBytes) images[index] = known;
    else knownImages.set(names?.[0], image);
  }
}

/** Each entry has the time at which its manager last changed a field. Servers before 1.18 keep no entries. */
function specWrittenAt({ metadata }: KubeObject): number | undefined {
  const times = (metadata.managedFields ?? [])
    .filter(({ time, subresource, fieldsV1 }) => time && subresource !== 'status' && fieldsV1?.['f:spec'])
    .map(({ time }) => Date.parse(time!));
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Removes from a newly read object what is secret or only takes memory. */
export function trim(object: KubeObject): KubeObject {
  const writtenAt = specWrittenAt(object);
  if (writtenAt !== undefined) object.specWrittenAt = writtenAt;
  delete object.metadata.managedFields;
  if (object.apiVersion !== 'v1') return object;
  if (object.kind === 'Secret') dropValues(object);
  if (object.kind === 'Node') shareImages((object as Node).status?.images ?? []);
  return object;
}
