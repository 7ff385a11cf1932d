# Cilium: cilium/cilium 0609eefdd
# From pkg/k8s/apis/cilium.io, the operator's policy validator, LB IPAM, BGP and Gateway API controllers, and the
# agent's L2 announcer, each at one or more commits.

# The operator checks each policy, unless it is too old for that or validate-network-policy is off.
ciliumnetworkpolicies.cilium.io: condition=Valid
ciliumclusterwidenetworkpolicies.cilium.io: condition=Valid

# The count of addresses, whose status is always Unknown, shows that the operator has read this spec.
ciliumloadbalancerippools.cilium.io:
  unless: [condition=cilium.io/PoolConflict]
  for: [condition=cilium.io/IPsTotal=Unknown]

# A sound policy gets no status. Each condition is a fault, and turns False when that is mended.
ciliuml2announcementpolicies.cilium.io:
  unless:
    - condition=io.cilium/bad-interface-regex
    - condition=io.cilium/bad-node-selector
    - condition=io.cilium/bad-service-selector
  for: [create]

# These conditions are written together, and not at all if the BGP status report is turned off.
ciliumbgpclusterconfigs.cilium.io:
  unless: [condition=cilium.io/MissingPeerConfigs, condition=cilium.io/ConflictingClusterConfig]
  for: [condition=cilium.io/NoMatchingNode=False]
ciliumbgppeerconfigs.cilium.io:
  exists_when: '!has(self.spec.authSecretRef)'
  for: [condition=cilium.io/MissingAuthSecret=False]

ciliumgatewayclassconfigs.cilium.io: condition=Accepted

ciliumbgpadvertisements.cilium.io: exists
ciliumbgpnodeconfigoverrides.cilium.io: exists
ciliumbgppeeringpolicies.cilium.io: exists
ciliumcidrgroups.cilium.io: exists
ciliumclusterwideenvoyconfigs.cilium.io: exists
ciliumegressgatewaypolicies.cilium.io: exists
ciliumenvoyconfigs.cilium.io: exists
ciliumlocalredirectpolicies.cilium.io: exists
ciliumnodeconfigs.cilium.io: exists
ciliumpodippools.cilium.io: exists
