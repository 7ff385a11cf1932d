installations.operator.tigera.io: &component
  new: { is: pending }
  working: { is: pending, status: { conditions: [Ready=False, Progressing=True:ResourceNotReady, Degraded=False] } }
  ready: { is: ready, status: { conditions: [Ready=True, Progressing=False, Degraded=False] } }
  edited a moment ago:
    { is: pending, generation: 2, status: { conditions: [{ type: Ready, status: 'True', observedGeneration: 1 }] } }
  degraded: { is: pending, status: { conditions: [Ready=True, Progressing=False, Degraded=True] } }
apiservers.operator.tigera.io: *component
istios.operator.tigera.io: *component
managementclusterconnections.operator.tigera.io: *component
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
whiskers.operator.tigera.io:
  with no operator: { is: pending, says: NoWorkload }
  ready: { is: ready, pods: ready }
  degraded: { is: pending, says: its Deployment, pods: down }
