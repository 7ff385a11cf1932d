installations.operator.tigera.io: &component
  new: { is: pending }
  working: { is: pending, status: { conditions: [Ready=False, Progressing=True:ResourceNotReady, Degraded=False] } }
  ready: { is: ready, status: { conditions: [Ready=True, Progressing=False, Degraded=False] } }
  edited a moment ago:
    { is: pending, generation: 2, status: { conditions: [{ type: Ready, status: 'True', observedGeneration: 1 }] } }
  degraded: { is: pending, status: { conditions: [Ready=True, Progressing=False, Degraded=True] } }
  Ready before its pods are replaced:
    { is: pending, says: its Deployment, pods: down, status: { conditions: [Ready=True, Progressing=False] } }
apiservers.operator.tigera.io: *component
istios.operator.tigera.io: *component
managementclusterconnections.operator.tigera.io: *component
egressgateways.operator.tigera.io:
  new: { is: pending }
  ready: { is: ready, pods: ready, status: &available { state: Ready, conditions: [Degraded=False, Available=True] } }
  Available before its pods are: { is: pending, says: its Deployment, pods: down, status: *available }
  with a bad edit: { is: pending, pods: ready, status: { state: Ready, conditions: [Available=False, Degraded=True] } }
policyrecommendations.operator.tigera.io:
  new: { is: pending }
  ready: { is: ready, pods: ready, status: { state: Ready } }
  still Ready with its pods down: { is: pending, pods: down, status: { state: Ready } }
tigerastatuses.operator.tigera.io:
  new: { is: pending }
  rolling: { is: pending, status: { conditions: [Available=True, Progressing=True, Degraded=False] } }
  ready: { is: ready, status: { conditions: [Available=True, Progressing=False, Degraded=False] } }
  degraded: { is: pending, status: { conditions: [Available=False, Progressing=False, Degraded=True] } }
ippools.projectcalico.org: &pool
  of a version with no status: { is: ready }
  ready: { is: ready, status: { conditions: [Allocatable=True:OK] } }
  disabled: { is: ready, spec: { disabled: true }, status: { conditions: [Allocatable=False:PoolDisabled] } }
  overlapping:
    {
      is: pending,
      says: overlaps,
      status: { conditions: [{ type: Allocatable, status: 'False', reason: CIDROverlap, message: it overlaps }] },
    }
ippools.crd.projectcalico.org: *pool
goldmanes.operator.tigera.io:
  ready: { is: ready, pods: ready }
  degraded: { is: pending, says: its Deployment, pods: down }
whiskers.operator.tigera.io: &noStatus
  with no operator: { is: pending, says: NoWorkload }
  ready: { is: ready, pods: ready }
  degraded: { is: pending, says: its Deployment, pods: down }
gatewayapis.operator.tigera.io: *noStatus
