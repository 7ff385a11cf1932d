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
  of none, with no count: { is: ready, spec: { replicas: 0 }, status: { observedGeneration: 1 } }
  its machine has failed:
    is: pending
    says: no such type
    spec: { replicas: 1 }
    status: { observedGeneration: 1, replicas: 1 }
    owns:
      [
        {
          resource: machines.machine.openshift.io,
          kind: Machine,
          status: { phase: Failed, errorMessage: no such type },
        },
      ]
  growing: { is: pending, spec: { replicas: 2 }, status: { observedGeneration: 1, replicas: 2, availableReplicas: 1 } }
  ready: { is: ready, spec: { replicas: 2 }, status: &two { observedGeneration: 1, replicas: 2, availableReplicas: 2 } }
  edited a moment ago: { is: pending, generation: 2, spec: { replicas: 2 }, status: *two }

controlplanemachinesets.machine.openshift.io:
  inactive: { is: ready, spec: { state: Inactive } }
  in repeated error: { is: pending, spec: { state: Active }, status: { conditions: [Available=True, Error=True] } }
  replacing: { is: pending, spec: { state: Active }, status: { conditions: [Available=True, Progressing=True] } }
  ready: { is: ready, spec: { state: Active }, status: { conditions: [Available=True, Progressing=False] } }

machinehealthchecks.machine.openshift.io:
  ready: { is: ready, status: { conditions: [RemediationAllowed=True] } }
  too many are unhealthy: { is: pending, status: { conditions: ['RemediationAllowed=False:TooManyUnhealthy'] } }

kubeletconfigs.machineconfiguration.openshift.io: &last-attempt
  new: { is: pending }
  mended: { is: ready, status: { observedGeneration: 1, conditions: [Failure=True, Success=True] } }
  edited a moment ago: { is: pending, generation: 2, status: { observedGeneration: 1, conditions: [Success=True] } }
  accepted: { is: ready, status: { observedGeneration: 1, conditions: [Accepted=False, Accepted=True, Success=True] } }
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
      spec: {},
      status: &up { observedGeneration: 1, conditions: [Available=True, Progressing=False, Degraded=False] },
    }
  edited a moment ago: { is: pending, generation: 2, status: *up }
  an edit is refused:
    is: pending
    says: Invalid
    spec: {}
    status: { observedGeneration: 1, conditions: ['Admitted=False:Invalid', Available=True, Degraded=False] }
  more routers are admitted, and not started:
    is: pending
    says: 2 routers are available, and it asks for 3
    spec: { replicas: 3 }
    status: { observedGeneration: 1, availableReplicas: 2, conditions: [Admitted=True, Available=True] }
  a selector is admitted, and not rolled out:
    { is: pending, says: its selectors, spec: { routeSelector: &shard { matchLabels: { shard: a } } }, status: *up }
  a selector is rolled out:
    is: ready
    spec: { replicas: 2, routeSelector: *shard }
    status:
      &sharded { observedGeneration: 1, availableReplicas: 2, routeSelector: *shard, conditions: [Available=True] }
  a selector is removed, and not rolled out: { is: pending, says: its selectors, spec: {}, status: *sharded }
  rolling: { is: pending, status: { observedGeneration: 1, conditions: [Available=True, Progressing=True] } }
  degraded: { is: pending, status: { observedGeneration: 1, conditions: [Available=True, Degraded=True] } }

configs.imageregistry.operator.openshift.io: &operator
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

'*.operator.openshift.io':
  <<: *operator
  an add-on that is ready:
    { is: ready, resource: istiocsrs.operator.openshift.io, status: { conditions: [Ready=True, Degraded=False] } }
  an add-on that is not:
    { is: pending, resource: istiocsrs.operator.openshift.io, status: { conditions: [Ready=False, Degraded=False] } }

imagepruners.imageregistry.operator.openshift.io:
  ready: { is: ready, status: { conditions: [Available=True, Scheduled=True, Failed=False, Degraded=False] } }
  suspended: { is: ready, status: { conditions: [Available=True, 'Scheduled=False:Suspended', Degraded=False] } }
  its last run failed:
    { is: pending, says: JobFailed, status: { conditions: [Available=True, 'Degraded=True:JobFailed'] } }

externalsecretsconfigs.operator.openshift.io:
  new: { is: pending }
  ready:
    is: ready
    status: &reconciled { conditions: [Degraded=False, { type: Ready, status: 'True', observedGeneration: 1 }] }
  edited a moment ago: { is: pending, generation: 2, status: *reconciled }
  degraded:
    is: pending
    says: no such issuer
    status: { conditions: [Ready=False, { type: Degraded, status: 'True', message: no such issuer }] }

alertingrules.monitoring.openshift.io:
  new: { is: pending }
  ready: { is: ready, status: &made { observedGeneration: 1, prometheusRule: { name: openshift-monitoring/a-1f } } }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: *made }

imagepolicies.config.openshift.io:
  in force: { is: ready }
  overridden:
    is: pending
    says: conflicting scope
    status: &overridden
      conditions: [{ type: Pending, status: 'False', message: conflicting scope, observedGeneration: 1 }]
  mended: { is: ready, generation: 2, status: *overridden }
