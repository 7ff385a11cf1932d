# AWS Load Balancer Controller: kubernetes-sigs/aws-load-balancer-controller 225f44568
# From apis/, controllers/{elbv2,gateway,aga}/, pkg/targetgroupbinding/ and pkg/status/aga/.

# The status has only a generation, which is also written when the Service or its port does not exist. The checkpoint
# is a hash of the registered targets. It is empty or absent without that Service, and while targets are changing.
targetgroupbindings.elbv2.k8s.aws:
  observed_generation: '{.status.observedGeneration}'
  until:
    cel: self.metadata.annotations["elbv2.k8s.aws/checkpoint"] != ""
    says: its targets are not registered; it needs port {.spec.serviceRef.port} of Service {.spec.serviceRef.name}

# It is turned down while the Secret for its OIDC login is missing.
listenerruleconfigurations.gateway.k8s.aws:
  for: ['jsonpath={.status.accepted}=true']
  message: ['{.status.message}']

# Ready is Unknown until AWS has deployed the accelerator.
globalaccelerators.aga.k8s.aws: general

# Configuration. Some of these kinds have room for a status, but the controller writes none.
albtargetcontrolconfigs.elbv2.k8s.aws: exists
ingressclassparams.elbv2.k8s.aws: exists
loadbalancerconfigurations.gateway.k8s.aws: exists
targetgroupconfigurations.gateway.k8s.aws: exists
