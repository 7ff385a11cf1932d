nodenetworkconfigurationpolicies.nmstate.io:
  new: { is: pending }
  working: { is: pending, status: { conditions: [Available=Unknown, Degraded=Unknown, Progressing=True] } }
  ready: { is: ready, status: { conditions: [Available=True, Degraded=False, Progressing=False, Ignored=False] } }
  selects no node:
    {
      is: pending,
      says: NoMatchingNode,
      status: { conditions: [Available=False, Degraded=False, Ignored=True:NoMatchingNode] },
    }
  selects no node, before 0.85:
    { is: pending, says: it selects no node, status: { conditions: ['Available=True:NoMatchingNode', Degraded=False] } }
  reset after an edit:
    { is: pending, generation: 2, status: { conditions: [Available=Unknown, Degraded=Unknown, Progressing=Unknown] } }
  degraded:
    {
      is: pending,
      says: 1/3 nodes,
      status: { conditions: [Available=False, { type: Degraded, status: 'True', message: 1/3 nodes failed }] },
    }
nodenetworkconfigurationenactments.nmstate.io:
  ready: { is: ready, status: { conditions: [Available=True, Failing=False, Progressing=False, Aborted=False] } }
  failing:
    { is: pending, says: FailedToConfigure, status: { conditions: [Available=False, Failing=True:FailedToConfigure] } }
nmstates.nmstate.io:
  new: { is: pending }
  working: { is: pending, status: { conditions: [Available=False, Progressing=True, Degraded=False] } }
  ready: { is: ready, status: { conditions: [Available=True, Progressing=False, Degraded=False] } }
  degraded: { is: pending, status: { conditions: [Available=True, Degraded=True:TLSProfileNotFullyHonored] } }
  starting, before 0.85: { is: pending, pods: down }
  running, before 0.85: { is: ready, pods: ready }
nodenetworkstates.nmstate.io:
  new: { is: pending }
  reported: { is: ready, status: { lastSuccessfulUpdateTime: '2026-01-01T00:00:00Z' } }
