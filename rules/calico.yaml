# Calico: tigera/operator 40788b9b6
# From the CRDs that the operator installs, pkg/controller/status/status.go and the controllers beside it, and
# Calico's own IPPool type.

# The operator copies the conditions of a TigeraStatus to these, with Available renamed to Ready. It looks at the
# workloads on a timer of its own, so just after an edit it may put the new generation on what it saw before.
installations.operator.tigera.io: { owned_workloads: true }
apiservers.operator.tigera.io: { owned_workloads: true }
istios.operator.tigera.io: general
managementclusterconnections.operator.tigera.io: general
tigerastatuses.operator.tigera.io:
  unless: [condition=Degraded, condition=Progressing]
  for: [condition=Available]

# An EgressGateway is Available as soon as its Deployment has been written.
egressgateways.operator.tigera.io:
  unless: [condition=Degraded]
  for: [condition=Available]
  owned_workloads: true
policyrecommendations.operator.tigera.io: { for: 'jsonpath={.status.state}=Ready', owned_workloads: true }

# The operator writes no status to these. How their pods do is in the TigeraStatus of each.
gatewayapis.operator.tigera.io: { for: create, owned_workloads: true }
goldmanes.operator.tigera.io: { for: create, owned_workloads: true }
whiskers.operator.tigera.io: { for: create, owned_workloads: true }
imagesets.operator.tigera.io: exists

# Only recent versions give a pool a condition. One that its spec disables is as it was asked to be.
ippools.projectcalico.org: &pool
  exists_when: self.spec.disabled
  unless: [condition=Allocatable=False]
  for: [create]
ippools.crd.projectcalico.org: *pool

# Configuration and policy, as Calico's API serves them and as they are stored.
bgpconfigurations.projectcalico.org: exists
bgpfilters.projectcalico.org: exists
bgppeers.projectcalico.org: exists
felixconfigurations.projectcalico.org: exists
globalnetworkpolicies.projectcalico.org: exists
globalnetworksets.projectcalico.org: exists
hostendpoints.projectcalico.org: exists
ipreservations.projectcalico.org: exists
kubecontrollersconfigurations.projectcalico.org: exists
networkpolicies.projectcalico.org: exists
networksets.projectcalico.org: exists
stagedglobalnetworkpolicies.projectcalico.org: exists
stagedkubernetesnetworkpolicies.projectcalico.org: exists
stagednetworkpolicies.projectcalico.org: exists
tiers.projectcalico.org: exists
ipamconfigurations.projectcalico.org: exists
bgpconfigurations.crd.projectcalico.org: exists
bgpfilters.crd.projectcalico.org: exists
bgppeers.crd.projectcalico.org: exists
felixconfigurations.crd.projectcalico.org: exists
globalnetworkpolicies.crd.projectcalico.org: exists
globalnetworksets.crd.projectcalico.org: exists
hostendpoints.crd.projectcalico.org: exists
ipreservations.crd.projectcalico.org: exists
kubecontrollersconfigurations.crd.projectcalico.org: exists
networkpolicies.crd.projectcalico.org: exists
networksets.crd.projectcalico.org: exists
stagedglobalnetworkpolicies.crd.projectcalico.org: exists
stagedkubernetesnetworkpolicies.crd.projectcalico.org: exists
stagednetworkpolicies.crd.projectcalico.org: exists
tiers.crd.projectcalico.org: exists
ipamconfigs.crd.projectcalico.org: exists
