ciliumnetworkpolicies.cilium.io: &policy
  new: { is: pending }
  valid: { is: ready, status: { conditions: [Valid=True] } }
  invalid:
    { is: pending, says: bad port, status: { conditions: [{ type: Valid, status: 'False', message: bad port }] } }
ciliumclusterwidenetworkpolicies.cilium.io: *policy
ciliumloadbalancerippools.cilium.io:
  new: { is: pending }
  ready:
    {
      is: ready,
      status:
        &counted {
          conditions:
            [
              cilium.io/PoolConflict=False,
              &total { type: cilium.io/IPsTotal, status: Unknown, message: '8', observedGeneration: 1 },
            ],
        },
    }
  edited, with an older word on conflicts:
    {
      is: ready,
      generation: 2,
      status:
        {
          conditions:
            [
              { type: cilium.io/PoolConflict, status: 'False', observedGeneration: 1 },
              { type: cilium.io/IPsTotal, status: Unknown, observedGeneration: 2 },
            ],
        },
    }
  edited a moment ago: { is: pending, generation: 2, status: *counted }
  overlapping:
    {
      is: pending,
      says: overlaps,
      status: { conditions: [*total, { type: cilium.io/PoolConflict, status: 'True', message: it overlaps }] },
    }
ciliuml2announcementpolicies.cilium.io:
  sound: { is: ready }
  mended:
    {
      is: ready,
      generation: 3,
      status: { conditions: [{ type: io.cilium/bad-interface-regex, status: 'False', observedGeneration: 2 }] },
    }
  faulty:
    {
      is: pending,
      says: missing bracket,
      status: { conditions: [{ type: io.cilium/bad-interface-regex, status: 'True', message: missing bracket }] },
    }
ciliumbgpclusterconfigs.cilium.io:
  new: { is: pending }
  ready: { is: ready, status: { conditions: [cilium.io/NoMatchingNode=False, cilium.io/MissingPeerConfigs=False] } }
  selects no node:
    { is: pending, status: { conditions: [cilium.io/NoMatchingNode=True, cilium.io/MissingPeerConfigs=False] } }
  lacks a peer:
    { is: pending, status: { conditions: [cilium.io/NoMatchingNode=False, cilium.io/MissingPeerConfigs=True] } }
ciliumbgppeerconfigs.cilium.io:
  needs no secret: { is: ready, spec: { ebgpMultihop: 1 } }
  new: { is: pending, spec: { authSecretRef: bgp } }
  has its secret:
    { is: ready, spec: { authSecretRef: bgp }, status: { conditions: [cilium.io/MissingAuthSecret=False] } }
  lacks its secret:
    { is: pending, spec: { authSecretRef: bgp }, status: { conditions: [cilium.io/MissingAuthSecret=True] } }
ciliumgatewayclassconfigs.cilium.io:
  new: { is: pending }
  accepted: { is: ready, status: &accepted { conditions: [{ type: Accepted, status: 'True', observedGeneration: 1 }] } }
  edited a moment ago: { is: pending, generation: 2, status: *accepted }
