// Whether the object in the cluster is the one that the caller applied.
import type { KubeObject } from '../../kube/objects.js';
import { containersIn, imagesOf, type Applied } from '../../params/manifests/applied.js';
import { isOtherVersion } from '../../query/image.js';
import { pending, type ObjectResult } from '../result.js';

export function notAsApplied(object: KubeObject, { uid, images }: Applied): ObjectResult | undefined {
  if (uid && uid !== object.metadata.uid) {
    const message = `it is another object than the one in the task's result: its UID is ${object.metadata.uid}, not ${uid}`;
    return pending('OtherObject', message);
  }
  if (!images) return undefined;
  const live = new Map(imagesOf(containersIn(object)));
  for (const [container, wanted] of Object.entries(images)) {
    const image = live.get(container);
    if (image === undefined) {
      return pending('NotApplied', `it has no container ${container}, and the manifest has one with ${wanted}`);
    }
    if (isOtherVersion(wanted, image)) {
      return pending('NotApplied', `its container ${container} has the image ${image}, and the manifest has ${wanted}`);
    }
  }
  return undefined;
}
