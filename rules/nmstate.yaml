# NMState: nmstate/kubernetes-nmstate c97527555
# From api/shared, pkg/policyconditions and controllers/, there and in v0.84.0.

# A policy that failed is tried again when a handler restarts, and its status names no generation: it is never failed
# for good. Ignored means that it selects no node. Before version 0.85 such a policy is Available, with another reason.
nodenetworkconfigurationpolicies.nmstate.io:
  unless:
    - condition=Degraded
    - condition=Ignored
    - condition=Progressing
    - cel: self.status.conditions.exists(c, c.type == "Available" && c.reason == "NoMatchingNode")
      says: it selects no node
      reason: NoMatchingNode
  for: [condition=Available]
nodenetworkconfigurationenactments.nmstate.io:
  unless: [condition=Failing, condition=Aborted, condition=Progressing]
  for: [condition=Available]

# Before version 0.85 the operator writes no status, and only its workloads tell.
nmstates.nmstate.io:
  unless: [condition=Degraded, condition=Progressing, condition=Available=False]
  for: [create]
  owned_workloads: true

# A node's handler reports the network here, and sets no conditions.
nodenetworkstates.nmstate.io: jsonpath={.status.lastSuccessfulUpdateTime}
