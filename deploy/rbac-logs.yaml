# Optional, after rbac.yaml: lets a failed wait show the last lines of a crashed container's log to trusted callers.
# Logs may hold secrets. To allow only some namespaces, use a RoleBinding in each in place of the ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: untild-logs
rules:
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: untild-logs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: untild-logs
subjects:
  - kind: ServiceAccount
    name: untild
    namespace: untild
