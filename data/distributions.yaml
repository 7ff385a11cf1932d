# Where distributions of Kubernetes keep things on a node, and what they name differently.

# For each runtime, untild asks the first socket that exists. --runtime-socket names another.
runtime_sockets:
  # A distribution's own containerd comes before the system's, which on such a host is Docker's.
  containerd:
    - /run/k3s/containerd/containerd.sock # k3s and RKE2
    - /run/k0s/containerd.sock
    - /var/snap/microk8s/common/run/containerd.sock
    - /run/containerd/containerd.sock
  cri-o: [/var/run/crio/crio.sock]
  docker: [/var/run/docker.sock]
  cri-dockerd: [/var/run/cri-dockerd.sock, /run/k3s/cri-dockerd/cri-dockerd.sock]
  podman: [/run/podman/podman.sock]

# untild reads the first that has files, or else the first that exists. --static-pod-dir names another.
static_pod_folders:
  - /etc/kubernetes/manifests # kubeadm and OpenShift 4
  - /etc/origin/node/pods # OpenShift 3
  - /var/lib/rancher/rke2/agent/pod-manifests

# untild asks about the first that systemd knows. --kubelet-unit names another.
kubelet_units: [kubelet.service, atomic-openshift-node.service, origin-node.service]

# kubeadm and OpenShift keep these beside the static pod folder. They tell which cluster the host is a node of.
node_kubeconfigs: [admin.conf, kubelet.conf, kubeconfig]

# OpenShift 3's manifests give these kinds `apiVersion: v1`. Like `oc`, untild reads each in GROUP.openshift.io.
openshift_3_kinds:
  apps: [DeploymentConfig]
  authorization: [ClusterRole, ClusterRoleBinding, Role, RoleBinding, RoleBindingRestriction]
  build: [Build, BuildConfig]
  image: [Image, ImageStream, ImageStreamTag]
  network: [ClusterNetwork, EgressNetworkPolicy, HostSubnet, NetNamespace]
  oauth: [OAuthClient]
  project: [Project]
  quota: [ClusterResourceQuota]
  route: [Route]
  security: [SecurityContextConstraints]
  template: [Template]
  user: [Group, Identity, User]
