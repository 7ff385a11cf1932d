builds.build.openshift.io:
  new: { is: pending, status: { phase: New } }
  can't start: { is: pending, says: InvalidOutputReference, status: { phase: New, reason: InvalidOutputReference } }
  running: { is: pending, status: { phase: Running } }
  complete: { is: ready, status: { phase: Complete } }
  failed: { is: failed, says: out of memory, status: { phase: Failed, message: out of memory } }
  cancelled: { is: failed, says: Cancelled, status: { phase: Cancelled } }

templateinstances.template.openshift.io:
  new: { is: pending, status: {} }
  waiting: { is: pending, status: { conditions: ['Ready=False:Waiting'] } }
  ready: { is: ready, status: { conditions: ['Ready=True:Created'] } }
  failed:
    is: failed
    says: already exists
    status:
      { conditions: [{ type: InstantiateFailure, status: 'True', message: already exists }, 'Ready=False:Failed'] }

machines.machine.openshift.io:
  new: { is: pending }
  without a node: { is: pending, status: { phase: Provisioned } }
  running: { is: ready, status: { phase: Running } }
  failed: { is: failed, says: no such type, status: { phase: Failed, errorMessage: no such type } }

machinesets.machine.openshift.io:
  new: { is: pending, spec: { replicas: 0 } }
  of none: { is: ready, spec: { replicas: 0 }, status: { observedGeneration: 1, replicas: 0 } }
  growing: { is: pending, spec: { replicas: 2 }, status: { observedGeneration: 1, replicas: 2, availableReplicas: 1 } }
  ready: { is: ready, spec: { replicas: 2 }, status: &two { observedGeneration: 1, replicas: 2, availableReplicas: 2 } }
  edited a moment ago: { is: pending, generation: 2, spec: { replicas: 2 }, status: *two }

controlplanemachinesets.machine.openshift.io:
  inactive: { is: ready, spec: { state: Inactive } }
  replacing: { is: pending, spec: { state: Active }, status: { conditions: [Available=True, Progressing=True] } }
  ready: { is: ready, spec: { state: Active }, status: { conditions: [Available=True, Progressing=False] } }

machinehealthchecks.machine.openshift.io:
  ready: { is: ready, status: { conditions: [RemediationAllowed=True] } }
  too many are unhealthy: { is: pending, status: { conditions: ['RemediationAllowed=False:TooManyUnhealthy'] } }

kubeletconfigs.machineconfiguration.openshift.io: &last-attempt
  new: { is: pending }
  mended: { is: ready, status: { observedGeneration: 1, conditions: [Failure=True, Success=True] } }
  edited a moment ago: { is: pending, generation: 2, status: { observedGeneration: 1, conditions: [Success=True] } }
  broken by an edit:
    is: pending
    says: no pool
    status: { conditions: [Success=True, { type: Failure, status: 'False', message: no pool }] }
containerruntimeconfigs.machineconfiguration.openshift.io: *last-attempt

ingresscontrollers.operator.openshift.io:
  new: { is: pending }
  ready:
    {
      is: ready,
      status: &up { observedGeneration: 1, conditions: [Available=True, Progressing=False, Degraded=False] },
    }
  edited a moment ago: { is: pending, generation: 2, status: *up }
  rolling: { is: pending, status: { observedGeneration: 1, conditions: [Available=True, Progressing=True] } }
  degraded: { is: pending, status: { observedGeneration: 1, conditions: [Available=True, Degraded=True] } }

'*.operator.openshift.io': &operator
  new: { is: pending }
  starting: { is: pending, status: { conditions: [InstallerControllerDegraded=False] } }
  removed: { is: ready, spec: { managementState: Removed } }
  ready:
    { is: ready, status: { conditions: [StaticPodsAvailable=True, NodeInstallerProgressing=False, Encrypted=False] } }
  rolling: { is: pending, status: { conditions: [StaticPodsAvailable=True, NodeInstallerProgressing=True] } }
  degraded:
    is: pending
    says: not ready
    status:
      { conditions: [StaticPodsAvailable=True, { type: NodeControllerDegraded, status: 'True', message: not ready }] }
configs.imageregistry.operator.openshift.io: *operator
