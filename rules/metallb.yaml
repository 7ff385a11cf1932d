# MetalLB: metallb/metallb 7938d3f89
# From config/crd/bases and api/v1beta1, and controllers/ and pkg/status/ of metallb/metallb-operator 194f971.

# Configuration. Its status is empty, or holds only counts of addresses.
addresspools.metallb.io: exists
bfdprofiles.metallb.io: exists
bgpadvertisements.metallb.io: exists
bgppeers.metallb.io: exists
communities.metallb.io: exists
ipaddresspools.metallb.io: exists
l2advertisements.metallb.io: exists
frrconfigurations.frrk8s.metallb.io: exists
frrk8sconfigurations.frrk8s.metallb.io: exists

# Here the controller and each speaker say whether they could load that configuration.
configurationstates.metallb.io:
  for: ['jsonpath={.status.result}=Valid']
  message: ['{.status.errorSummary}']

# The operator keeps no generation, and does not look at the FRR-K8s pods. Older releases also count pods that are not
# updated yet.
metallbs.metallb.io:
  unless: [condition=Degraded, condition=Progressing]
  for: [condition=Available]
  owned_workloads: true
