nodepools.karpenter.sh:
  new: { is: pending }
  ready, with no node yet:
    { is: ready, status: { conditions: [Ready=True, NodeClassReady=True, NodeRegistrationHealthy=Unknown] } }
  edited a moment ago:
    { is: pending, generation: 2, status: { conditions: [{ type: Ready, status: 'True', observedGeneration: 1 }] } }
  no node class: { is: pending, says: NodeClassReady, status: { conditions: [Ready=False, NodeClassReady=False] } }
  its nodes do not register:
    { is: pending, says: NodeRegistrationHealthy, status: { conditions: [Ready=True, NodeRegistrationHealthy=False] } }
  a fixed number, not reached:
    {
      is: pending,
      says: 'it has 0 nodes, and wants 1',
      spec: &one { replicas: 1 },
      status: { nodes: 0, conditions: [Ready=True] },
    }
  a fixed number, still starting:
    {
      is: pending,
      says: its NodeClaim,
      spec: *one,
      status: &counted { nodes: 1, conditions: [Ready=True] },
      owns:
        [
          &starting {
            resource: nodeclaims.karpenter.sh,
            kind: NodeClaim,
            status: { conditions: [Launched=True, Ready=Unknown] },
          },
        ],
    }
  a fixed number, all up:
    { is: ready, spec: *one, status: *counted, owns: [{ <<: *starting, status: { conditions: [Ready=True] } }] }
  growing on demand: { is: ready, spec: {}, status: *counted, owns: [*starting] }
nodeclaims.karpenter.sh:
  launched: { is: pending, status: { conditions: [Launched=True, Registered=Unknown, Ready=Unknown] } }
  ready:
    {
      is: ready,
      status: { conditions: [Launched=True, Registered=True, Initialized=True, Ready=True, Consolidatable=True] },
    }
nodeoverlays.karpenter.sh:
  valid: { is: ready, status: { conditions: [Ready=True, ValidationSucceeded=True] } }
  invalid: { is: pending, status: { conditions: [Ready=False, ValidationSucceeded=False] } }
ec2nodeclasses.karpenter.k8s.aws:
  ready: { is: ready, status: { conditions: [Ready=True, SubnetsReady=True, AMIsReady=True] } }
  no subnets: { is: pending, says: SubnetsReady, status: { conditions: [Ready=False, SubnetsReady=False] } }
