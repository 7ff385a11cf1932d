nodepools.karpenter.sh:
  new: { is: pending }
  ready, with no node yet:
    { is: ready, status: { conditions: [Ready=True, NodeClassReady=True, NodeRegistrationHealthy=Unknown] } }
  edited a moment ago:
    { is: pending, generation: 2, status: { conditions: [{ type: Ready, status: 'True', observedGeneration: 1 }] } }
  no node class: { is: pending, says: NodeClassReady, status: { conditions: [Ready=False, NodeClassReady=False] } }
  its nodes do not register:
    { is: pending, says: NodeRegistrationHealthy, status: { conditions: [Ready=True, NodeRegistrationHealthy=False] } }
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
