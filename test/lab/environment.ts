const AMBIENT = /^(KUBECONFIG$|KUBERNETES_|K8S_AUTH_|UNTILD_|ANSIBLE_|(https?|all|no)_proxy$)/i;

/** This process's environment plus `extra`, without what would point a program at the developer's own cluster. */
export function cleanEnvironment(extra) {
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !AMBIENT.test(name))), ...extra };
}
