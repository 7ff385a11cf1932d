import { randomBytes } from 'node:crypto';
import { eventually } from './eventually.js';

const RBAC = 'rbac.authorization.k8s.io';
const HOME = 'kube-public';

function firstRequestOf({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }, namespace) {
  if (nonResourceURLs) return { nonResourceAttributes: { verb: verbs[0], path: nonResourceURLs[0] } };
  const [, resource, subresource] = /^([^/]*)\/?(.*)$/.exec(resources[0]);
  const name = resourceNames?.[0];
  return { resourceAttributes: { verb: verbs[0], group: apiGroups[0], resource, subresource, name, namespace } };
}

/** The token of a new user who has just `rules`, in `namespace` or everywhere. They are in force when it resolves. */
export async function userWith({ api, create }, rules, { namespace } = {}) {
  const name = `user-${randomBytes(4).toString('hex')}`;
  const kind = namespace ? 'Role' : 'ClusterRole';
  const metadata = { name, namespace };
  await create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: HOME } });
  await create({ apiVersion: `${RBAC}/v1`, kind, metadata, rules });
  await create({
    apiVersion: `${RBAC}/v1`,
    kind: `${kind}Binding`,
    metadata,
    roleRef: { apiGroup: RBAC, kind, name },
    subjects: [{ kind: 'ServiceAccount', name, namespace: HOME }],
  });
  const granted = await api('POST', `/api/v1/namespaces/${HOME}/serviceaccounts/${name}/token`, {
    spec: { expirationSeconds: 86_400 },
  });
  const { token } = granted.status;
  for (const rule of rules) {
    const review = { spec: firstRequestOf(rule, namespace) };
    const ask = () => api('POST', '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews', review, { token });
    await eventually(async () => (await ask()).status.allowed, { what: `the rules of ${name} to be in force` });
  }
  return token;
}
