import type * as k8s from '@kubernetes/client-node';
import type { FlatObject, KubeObject, Service } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { conditionOf, fromCondition, needCondition, withBadConditions } from '../objects/status.js';
import { unlessForbidden, type Related } from '../reader.js';
import { pending, PASS, type ObjectResult } from '../result.js';
import { oldEndpoints } from '../stale/endpoints.js';
import type { Rule } from './rule.js';
import { evaluateEndpoints } from './service.js';

type ClientConfig = k8s.AdmissionregistrationV1WebhookClientConfig;

/** Before `apiextensions.k8s.io/v1`, the conversion webhook is in `webhookClientConfig`. */
type Definition = KubeObject<{ conversion?: k8s.V1CustomResourceConversion & { webhookClientConfig?: ClientConfig } }>;

/** The annotations that ask cert-manager and OpenShift to fill in a webhook's CA. */
const INJECTS_CA = /\/inject-(ca|apiserver-ca)/;
const DEFAULT_PORT = 443;

/** Whether the API server can call one of an object's webhooks. */
function evaluateWebhook({ metadata }: KubeObject, who: string, config: ClientConfig, related: Related): ObjectResult {
  const { caBundle, service: target } = config;
  // A webhook at a URL may have a certificate that the API server trusts by itself.
  const needsCa = caBundle ?? target ?? Object.keys(metadata.annotations ?? {}).some((key) => INJECTS_CA.test(key));
  // Manifests hold a placeholder, such as an encoded line break, until the CA is injected.
  const hasCa = Buffer.from(caBundle ?? '', 'base64').includes('BEGIN CERTIFICATE');
  if (needsCa && !hasCa) return pending('NoCA', `${who} has no ${caBundle ? 'certificate in its ' : ''}caBundle yet`);
  if (!target) return PASS;

  const { namespace, name, port = DEFAULT_PORT } = target;
  const [found] = related.objects<Service>({ kind: KINDS.service, namespace, names: [name] });
  const calls = `${who} calls the Service ${namespace}/${name}`;
  if (!found) return pending('NoService', `${calls}, which does not exist`);
  if (found.spec?.type === 'ExternalName') return PASS;
  const ports = (found.spec?.ports ?? []).filter((each) => each.port === port);
  if (ports.length === 0) return pending('NoSuchPort', `${calls} on port ${port}, which it does not have`);
  const endpoints = evaluateEndpoints(found, ports, related);
  const result = endpoints === PASS ? (oldEndpoints(found, related) ?? PASS) : endpoints;
  if (result.reason === 'NoEndpoints') return { ...result, message: `${calls}, which has no ready endpoint` };
  return result === PASS ? PASS : { ...result, message: `${calls}: ${result.message}` };
}

export const webhooks: Rule<FlatObject<k8s.V1ValidatingWebhookConfiguration>> = (object, related) => {
  for (const { name, clientConfig } of object.webhooks ?? []) {
    const result = evaluateWebhook(object, `webhook ${name}`, clientConfig, related);
    if (result !== PASS) return result;
  }
  return PASS;
};

export const definition: Rule<Definition> = (object, related) => {
  // A CRD stays Established under its old names when new ones are refused.
  const names = conditionOf(object, 'NamesAccepted');
  if (names?.status === 'False') return fromCondition(names, 'NamesNotAccepted');
  const established = needCondition(object, 'Established');
  if (established !== PASS) return withBadConditions(established, object);
  const { webhook, webhookClientConfig } = object.spec?.conversion ?? {};
  const config = webhook?.clientConfig ?? webhookClientConfig;
  if (!config) return PASS;
  const note = `untild may not read the Service that converts ${object.metadata.name}`;
  return (
    unlessForbidden(related, (reader) => evaluateWebhook(object, 'its conversion webhook', config, reader)) ?? {
      ...PASS,
      note,
    }
  );
};
