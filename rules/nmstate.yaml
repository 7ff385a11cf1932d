# NMState: nmstate/kubernetes-nmstate c97527555
# From api/shared, pkg/policyconditions/conditions.go and controllers/operator/nmstate_controller.go.

# A policy that failed is tried again when a handler restarts, and its status names no generation: it is never failed
# for good. Ignored means that it selects no node.
nodenetworkconfigurationpolicies.nmstate.io:
  unless: [condition=Degraded, condition=Ignored, condition=Progressing]
  for: [condition=Available]
nodenetworkconfigurationenactments.nmstate.io:
  unless: [condition=Failing, condition=Aborted, condition=Progressing]
  for: [condition=Available]
nmstates.nmstate.io:
  unless: [condition=Degraded, condition=Progressing]
  for: [condition=Available]
