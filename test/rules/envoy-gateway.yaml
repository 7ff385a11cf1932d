securitypolicies.gateway.envoyproxy.io: &policy
  new, or without its target: { is: pending }
  accepted:
    is: ready
    status: &accepted
      ancestors:
        - ancestorRef: &edge { group: gateway.networking.k8s.io, kind: Gateway, namespace: x, name: edge }
          conditions: [&yes { type: Accepted, status: 'True', observedGeneration: 1 }]
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: *accepted }
  overridden for some routes, and with a deprecated field:
    is: ready
    status: { ancestors: [{ ancestorRef: *edge, conditions: [*yes, Overridden=True, Warning=True:DeprecatedField] }] }
  refused by one of two Gateways:
    is: pending
    says: Conflicted
    status:
      ancestors:
        - { ancestorRef: *edge, conditions: [*yes] }
        - { ancestorRef: { kind: Gateway, name: inner }, conditions: [Accepted=False:Conflicted] }
  with the name of one of two Gateways misspelt:
    is: pending
    says: not every Gateway
    spec: { targetRefs: [*edge, { kind: Gateway, name: iner }] }
    status: *accepted
  for a Gateway and a route:
    is: ready
    spec: { targetRefs: [*edge, { kind: HTTPRoute, name: shop }] }
    status: *accepted
backendtrafficpolicies.gateway.envoyproxy.io: *policy
clienttrafficpolicies.gateway.envoyproxy.io: *policy
envoyextensionpolicies.gateway.envoyproxy.io: *policy

envoypatchpolicies.gateway.envoyproxy.io:
  applied, with no generation in Programmed as before 1.7:
    { is: ready, status: { ancestors: [{ ancestorRef: *edge, conditions: [*yes, Programmed=True] }] } }
  accepted, but with nothing to patch:
    is: pending
    says: ResourceNotFound
    status: { ancestors: [{ ancestorRef: *edge, conditions: [*yes, Programmed=False:ResourceNotFound] }] }
  turned off:
    {
      is: pending,
      says: Disabled,
      status: { ancestors: [{ ancestorRef: *edge, conditions: [Accepted=False:Disabled] }] },
    }

backends.gateway.envoyproxy.io:
  new: { is: pending }
  accepted: { is: ready, status: { conditions: [*yes] } }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: { conditions: [*yes] } }
  with a bad edit:
    is: pending
    says: 'it is invalid: a loopback address'
    generation: 2
    status:
      conditions:
        [*yes, &invalid { type: Invalid, status: 'False', message: a loopback address, observedGeneration: 2 }]
  with that edit reverted:
    { is: ready, generation: 3, status: { conditions: [{ <<: *yes, observedGeneration: 3 }, *invalid] } }
  accepted, and then refused for the sake of another object:
    { is: pending, generation: 2, status: { conditions: [{ <<: *yes, observedGeneration: 2 }, *invalid] } }

envoyproxies.gateway.envoyproxy.io:
  not in use, or of an older release: { is: ready }
  with an empty status: { is: ready, status: {} }
  accepted: { is: ready, status: *accepted }
  edited a moment ago: { is: pending, generation: 2, status: *accepted }
  invalid:
    is: pending
    says: InvalidParameters
    status: { ancestors: [{ ancestorRef: *edge, conditions: [Accepted=False:InvalidParameters] }] }
