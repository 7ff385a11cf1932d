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

# The units that run each runtime. Of several that are installed, untild takes the first that is in use.
runtime_units:
  containerd:
    - containerd.service
    - k3s.service
    - k3s-agent.service
    - rke2-server.service
    - rke2-agent.service
    - k0sworker.service
    - k0scontroller.service
    - snap.microk8s.daemon-containerd.service
  cri-o: [crio.service]
  docker: [docker.service]
  cri-dockerd: [cri-docker.service]
  podman: [podman.socket]

# A CNI configuration may name these under `ipam`, and they are no programs.
built_in_ipam: [azure-cns]

# untild reads the first that has files, or else the first that exists. --static-pod-dir names another.
static_pod_folders:
  - /etc/kubernetes/manifests # kubeadm and OpenShift 4
  - /etc/origin/node/pods # OpenShift 3
  - /var/lib/rancher/rke2/agent/pod-manifests

# The units that run a kubelet, chosen as those of a runtime are. --kubelet-unit names another.
kubelet_units:
  - kubelet.service
  - atomic-openshift-node.service # OpenShift 3
  - origin-node.service
  - k3s.service
  - k3s-agent.service
  - rke2-server.service
  - rke2-agent.service
  - k0sworker.service
  - k0scontroller.service
  - snap.microk8s.daemon-kubelite.service

# Where a kubelet has its credentials, if neither its process nor its unit shows that. The first that exists counts.
kubelet_kubeconfigs:
  - /var/lib/rancher/k3s/agent/kubelet.kubeconfig
  - /var/lib/rancher/rke2/agent/kubelet.kubeconfig
  - /var/snap/microk8s/current/credentials/kubelet.config
  - /etc/origin/node/node.kubeconfig # OpenShift 3

# The units that keep their kubelet's log in a file, and not in the journal. A path begins at its kubeconfig's folder.
kubelet_logs:
  rke2-server.service: logs/kubelet.log
  rke2-agent.service: logs/kubelet.log

# Where installers write the kubelet's flags. A --hostname-override in one of them is the node's name.
kubelet_flag_files:
  - /etc/default/kubelet
  - /etc/sysconfig/kubelet
  - /etc/kubernetes/kubelet.env # Kubespray
  - /var/lib/kubelet/kubeadm-flags.env

# The flags with which a control plane's static pods name their own certificates.
certificate_flags:
  - cluster-signing-cert-file # The cluster's CA
  - cert-file # etcd
  - peer-cert-file
  - tls-cert-file # kube-apiserver
  - etcd-certfile
  - kubelet-client-certificate
  - proxy-client-cert-file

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
