virtualservices.networking.istio.io: &config
  with no status: { is: ready }
  with a warning: { is: ready, status: { validationMessages: [{ level: WARNING, type: { code: IST0130 } }] } }
  edited since it was last analyzed: { is: ready, generation: 3, status: { observedGeneration: '2' } }
  with an error:
    { is: pending, says: IST0101, status: { validationMessages: [{ level: ERROR, type: { code: IST0101 } }] } }
destinationrules.networking.istio.io: *config
envoyfilters.networking.istio.io: *config
gateways.networking.istio.io: *config
proxyconfigs.networking.istio.io: *config
sidecars.networking.istio.io: *config
workloadgroups.networking.istio.io: *config
peerauthentications.security.istio.io: *config
requestauthentications.security.istio.io: *config
telemetries.telemetry.istio.io: *config
trafficextensions.extensions.istio.io: *config
wasmplugins.extensions.istio.io: *config
authorizationpolicies.security.istio.io:
  with sidecars: { is: ready }
  edited since it was last analyzed: { is: ready, generation: 3, status: { observedGeneration: '2' } }
  with an error:
    { is: pending, says: IST0101, status: { validationMessages: [{ level: ERROR, type: { code: IST0101 } }] } }
  accepted:
    { is: ready, status: { conditions: [&ztunnel { type: ZtunnelAccepted, status: 'True', observedGeneration: '1' }] } }
  accepted by a release that writes no generation:
    { is: ready, status: { conditions: [ZtunnelAccepted=True:Accepted] } }
  accepted before its last edit: { is: pending, says: StaleStatus, generation: 2, status: { conditions: [*ztunnel] } }
  without its waypoint:
    { is: pending, says: TargetNotFound, status: { conditions: [WaypointAccepted=False:TargetNotFound] } }
  with one of two targets unbound:
    is: pending
    says: Service x/b
    status: { conditions: [{ type: WaypointAccepted, status: 'True', reason: PartiallyInvalid, message: Service x/b }] }
  moved from a selector to a waypoint:
    is: ready
    generation: 2
    status:
      conditions:
        [*ztunnel, &waypoint { type: WaypointAccepted, status: 'True', reason: Accepted, observedGeneration: '2' }]
  moved back from a waypoint that does not exist:
    is: ready
    generation: 3
    status:
      conditions:
        [{ <<: *ztunnel, observedGeneration: '3' }, { <<: *waypoint, status: 'False', reason: TargetNotFound }]
  CUSTOM on a gateway:
    is: ready
    spec: { action: CUSTOM, selector: { matchLabels: { istio: ingressgateway } } }
    status: &unsupported
      conditions: [&refusal { <<: *ztunnel, status: 'False', reason: UnsupportedValue, message: not this action }]
  CUSTOM on a gateway that is selected by its app:
    { is: ready, spec: { action: CUSTOM, selector: { matchLabels: { app: istio-ingress } } }, status: *unsupported }
  CUSTOM on the pods of a Gateway:
    is: ready
    spec: { action: CUSTOM, selector: { matchLabels: { gateway.networking.k8s.io/gateway-name: edge } } }
    status: *unsupported
  CUSTOM on other pods:
    is: pending
    says: ztunnel does not enforce
    spec: { action: CUSTOM, selector: { matchLabels: { app: shop } } }
    status: *unsupported
  CUSTOM on a whole namespace: { is: pending, says: UnsupportedValue, spec: { action: CUSTOM }, status: *unsupported }
  CUSTOM, moved to a waypoint:
    { is: ready, generation: 2, spec: { action: CUSTOM }, status: { conditions: [*refusal, *waypoint] } }
  AUDIT: { is: ready, spec: { action: AUDIT }, status: *unsupported }
  a dry run:
    { is: ready, spec: { action: CUSTOM }, status: { conditions: [{ <<: *refusal, message: no dry-run here }] } }
serviceentries.networking.istio.io:
  with an address: { is: ready, status: { addresses: [{ host: db.example.com, value: 240.240.0.1 }] } }
  without its waypoint: { is: pending, status: { conditions: [istio.io/WaypointBound=False] } }
  a wildcard for sidecars:
    { is: ready, spec: { resolution: NONE }, status: &missing { conditions: [istio.io/WaypointMissing=True] } }
  a wildcard that needs a waypoint:
    { is: pending, says: bound to a waypoint, spec: { resolution: DYNAMIC_DNS }, status: *missing }
workloadentries.networking.istio.io:
  with no health check: { is: ready }
  not checked yet:
    is: pending
    says: health check
    metadata: &checked { annotations: { proxy.istio.io/health-checks-enabled: 'true' } }
  healthy: { is: ready, metadata: *checked, status: { conditions: [Healthy=True] } }
  unhealthy: { is: pending, metadata: *checked, status: { conditions: [Healthy=False] } }
istiooperators.install.istio.io:
  working: { is: pending, status: { status: RECONCILING } }
  ready: { is: ready, status: { status: HEALTHY } }
istiorevisions.sailoperator.io: &sail
  new: { is: pending }
  working:
    {
      is: pending,
      status: { observedGeneration: 1, state: IstiodNotReady, conditions: [Reconciled=True, Ready=False] },
    }
  ready:
    { is: ready, status: &healthy { observedGeneration: 1, state: Healthy, conditions: [Reconciled=True, Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *healthy }
  Healthy while its pods are replaced: { is: pending, says: its Deployment, pods: down, status: *healthy }
  without its CNI:
    {
      is: pending,
      says: IstioCNINotFound,
      status:
        {
          observedGeneration: 1,
          state: IstioCNINotFound,
          conditions: [Reconciled=True, Ready=True, DependenciesHealthy=False],
        },
    }
istiocnis.sailoperator.io: *sail
ztunnels.sailoperator.io: *sail
istios.sailoperator.io:
  new: { is: pending }
  edited a moment ago: { is: pending, generation: 2, status: *healthy }
  ready:
    is: ready
    status: &active { <<: *healthy, activeRevisionName: default }
    owns:
      [
        &revision {
          resource: istiorevisions.sailoperator.io,
          kind: IstioRevision,
          metadata: { name: default },
          status: *healthy,
        },
      ]
  Healthy before its revision has seen the edit:
    is: pending
    says: its IstioRevision default
    generation: 2
    status: { <<: *active, observedGeneration: 2 }
    owns: [{ <<: *revision, generation: 2 }]
  with a former revision that is down:
    is: ready
    status: *active
    owns:
      - *revision
      - { <<: *revision, metadata: { name: old }, status: { observedGeneration: 1, conditions: [Ready=False] } }
istiorevisiontags.sailoperator.io:
  unused: { is: ready, status: { observedGeneration: 1, conditions: [Reconciled=True, InUse=False] } }
  without its target: { is: pending, status: { observedGeneration: 1, conditions: [Reconciled=False:RefNotFound] } }
