# Apply this first: the other manifests use its namespace and ServiceAccount.
apiVersion: v1
kind: Namespace
metadata:
  name: untild
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: untild
  namespace: untild
---
# Reading only, and no Secrets, ConfigMaps or MachineConfigs. Add the kinds that you wait for with `resource` or `ready`.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: untild
rules:
  # Events only explain why a wait did not pass.
  - apiGroups: ['']
    resources: [nodes, pods, events, namespaces, services, endpoints, persistentvolumeclaims, persistentvolumes]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, daemonsets, statefulsets, replicasets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  # Whether a node's kubelet is alive, and the node's own time.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch]
  # These two only explain why a node is not drained, or has not registered.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch]
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [get, list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list, watch]
  # For `ready`: the other kinds that manifests usually have, and what its rules read.
  - apiGroups: ['']
    resources: [serviceaccounts, replicationcontrollers, resourcequotas, limitranges]
    verbs: [get, list, watch]
  - apiGroups:
      - admissionregistration.k8s.io
      - autoscaling
      - batch
      - discovery.k8s.io
      - gateway.networking.k8s.io
      - networking.k8s.io
      - operators.coreos.com
      - policy
      - rbac.authorization.k8s.io
      - scheduling.k8s.io
      - storage.k8s.io
    resources:
      - backendtlspolicies
      - catalogsources
      - clusterrolebindings
      - clusterroles
      - clusterserviceversions
      - cronjobs
      - csidrivers
      - endpointslices
      - gatewayclasses
      - gateways
      - grpcroutes
      - horizontalpodautoscalers
      - httproutes
      - ingressclasses
      - ingresses
      - installplans
      - listenersets
      - mutatingwebhookconfigurations
      - networkpolicies
      - operatorgroups
      - poddisruptionbudgets
      - priorityclasses
      - referencegrants
      - rolebindings
      - roles
      - storageclasses
      - subscriptions
      - tcproutes
      - tlsroutes
      - udproutes
      - validatingwebhookconfigurations
    verbs: [get, list, watch]
  # OpenShift's kinds. Elsewhere these rules grant nothing.
  - apiGroups: [config.openshift.io]
    resources: [clusterversions, clusteroperators]
    verbs: [get, list, watch]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [get, list, watch]
  - apiGroups: [apps.openshift.io]
    resources: [deploymentconfigs]
    verbs: [get, list, watch]
  - nonResourceURLs: [/readyz, /healthz, /api, /api/*, /apis, /apis/*]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: untild
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: untild
subjects:
  - kind: ServiceAccount
    name: untild
    namespace: untild
