virtualservices.networking.istio.io: &config
  with no status: { is: ready }
  with a warning: { is: ready, status: { validationMessages: [{ level: WARNING, type: { code: IST0130 } }] } }
  edited since it was last analyzed: { is: ready, generation: 3, status: { observedGeneration: '2' } }
  accepted before its last edit:
    {
      is: pending,
      generation: 2,
      status: { conditions: [{ type: ZtunnelAccepted, status: 'True', observedGeneration: 1 }] },
    }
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
  accepted: { is: ready, status: { conditions: [ZtunnelAccepted=True:Accepted] } }
  without its waypoint:
    { is: pending, says: TargetNotFound, status: { conditions: [WaypointAccepted=False:TargetNotFound] } }
serviceentries.networking.istio.io:
  with an address: { is: ready, status: { addresses: [{ host: db.example.com, value: 240.240.0.1 }] } }
  without its waypoint: { is: pending, status: { conditions: [istio.io/WaypointBound=False] } }
workloadentries.networking.istio.io:
  healthy: { is: ready, status: { conditions: [Healthy=True] } }
  unhealthy: { is: pending, status: { conditions: [Healthy=False] } }
istiooperators.install.istio.io:
  working: { is: pending, status: { status: RECONCILING } }
  ready: { is: ready, status: { status: HEALTHY } }
istios.sailoperator.io: &sail
  new: { is: pending }
  working:
    {
      is: pending,
      status: { observedGeneration: 1, state: IstiodNotReady, conditions: [Reconciled=True, Ready=False] },
    }
  ready:
    { is: ready, status: &healthy { observedGeneration: 1, state: Healthy, conditions: [Reconciled=True, Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *healthy }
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
istiorevisions.sailoperator.io: *sail
ztunnels.sailoperator.io: *sail
istiorevisiontags.sailoperator.io:
  unused: { is: ready, status: { observedGeneration: 1, conditions: [Reconciled=True, InUse=False] } }
  without its target: { is: pending, status: { observedGeneration: 1, conditions: [Reconciled=False:RefNotFound] } }
