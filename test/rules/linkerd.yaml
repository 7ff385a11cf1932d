httproutes.policy.linkerd.io:
  new: { is: pending, spec: &toService { parentRefs: [{ group: '', kind: Service, name: web, port: 80 }] } }
  accepted for a Service, whose group is written as core:
    is: ready
    spec: *toService
    status: &accepted
      parents:
        - parentRef: &web { group: core, kind: Service, namespace: x, name: web, port: 80 }
          conditions: [Accepted=True, ResolvedRefs=True]
  accepted for a Server:
    is: ready
    spec: { parentRefs: [{ group: policy.linkerd.io, kind: Server, name: web }] }
    status:
      parents:
        - {
            parentRef: { group: policy.linkerd.io, kind: Server, namespace: x, name: web },
            conditions: [Accepted=True],
          }
  moved to another Service a moment ago:
    { is: pending, generation: 2, spec: { parentRefs: [{ kind: Service, name: shop, port: 80 }] }, status: *accepted }
  without its backend:
    is: pending
    says: BackendNotFound
    spec: *toService
    status: { parents: [{ parentRef: *web, conditions: [Accepted=True, ResolvedRefs=False:BackendNotFound] }] }
egressnetworks.policy.linkerd.io:
  new: { is: pending }
  accepted: { is: ready, status: { conditions: [Accepted=True] } }
  inside the cluster's networks:
    { is: pending, says: NetworkOverlap, status: { conditions: [Accepted=False:EgressReasonNetworkOverlap] } }
httplocalratelimitpolicies.policy.linkerd.io:
  new: { is: pending }
  moved to another Server:
    { is: ready, spec: { targetRef: { name: b } }, status: { targetRef: { name: a }, conditions: [Accepted=True] } }
  without its Server: { is: pending, says: NoMatchingTarget, status: { conditions: [Accepted=False:NoMatchingTarget] } }
externalworkloads.workload.linkerd.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [Ready=True] } }
  down: { is: pending, status: { conditions: [Ready=False] } }
links.multicluster.linkerd.io:
  with nothing exported: { is: ready }
  with one service mirrored and one skipped:
    is: ready
    status:
      mirrorServices: [{ conditions: [Mirrored=True:Mirrored] }, { conditions: [Mirrored=False:MissingNamespace] }]
  cannot mirror a service:
    is: pending
    says: 'could not be mirrored: over quota'
    status:
      mirrorServices:
        [&refused { conditions: [{ type: Mirrored, status: 'False', reason: Error, message: over quota }] }]
  cannot federate a service:
    { is: pending, says: 'could not be federated: over quota', status: { federatedServices: [*refused] } }
