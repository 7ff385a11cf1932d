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
