// The thread that parses one large text. It answers with the identities, or with why the text is refused.
import { parentPort, workerData } from 'node:worker_threads';
import { RequestError } from '../../util/errors.js';
import { identitiesInYaml } from './yaml.js';

try {
  parentPort!.postMessage(identitiesInYaml(workerData as string));
} catch (error) {
  // Any other error might quote the text.
  parentPort!.postMessage(error instanceof RequestError ? error.message : 'is not valid YAML');
}
