clusterextensions.olm.operatorframework.io:
  new: { is: pending }
  no such package:
    is: pending
    says: 'Retrying: its spec is not applied yet; no bundles found'
    status:
      conditions:
        - { type: Installed, status: 'False', reason: Failed, observedGeneration: 1 }
        - { type: Progressing, status: 'True', reason: Retrying, message: no bundles found, observedGeneration: 1 }
  ready:
    is: ready
    pods: ready
    status: &up
      conditions:
        - &installed { type: Installed, status: 'True', reason: Succeeded, observedGeneration: 1 }
        - &applied { type: Progressing, status: 'True', reason: Succeeded, observedGeneration: 1 }
  deprecated: { is: ready, status: { conditions: [*installed, *applied, Deprecated=True] } }
  installed, and its operator is down: { is: pending, says: its Deployment, pods: down, status: *up }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: *up }
  an upgrade is retried: { is: pending, status: { conditions: [*installed, 'Progressing=True:Retrying'] } }
  an edit has a bad configuration:
    is: failed
    says: unknown field
    generation: 2
    status: &invalid
      conditions:
        - *installed
        - {
            type: Progressing,
            status: 'False',
            reason: InvalidConfiguration,
            message: unknown field,
            observedGeneration: 2,
          }
  that edit was reverted a moment ago: { is: pending, generation: 3, status: *invalid }
  blocked: { is: failed, says: Blocked, status: { conditions: [Installed=False, 'Progressing=False:Blocked'] } }
  its revision is blocked:
    { is: pending, status: { activeRevisions: [{ name: a-1 }], conditions: ['Progressing=False:Blocked'] } }
  past its deadline: { is: pending, status: { conditions: ['Progressing=False:ProgressDeadlineExceeded'] } }
  ready, beside an archived revision:
    is: ready
    status: &one { activeRevisions: [{ name: a-2 }], conditions: [*installed, *applied, Available=True] }
    owns:
      - resource: clusterobjectsets.olm.operatorframework.io
        kind: ClusterObjectSet
        spec: { lifecycleState: Archived }
        status: { conditions: ['Available=Unknown:Archived', 'Progressing=False:Archived'] }
      - &available
        resource: clusterobjectsets.olm.operatorframework.io
        kind: ClusterObjectSet
        spec: { lifecycleState: Active }
        status: { conditions: [Available=True, 'Progressing=True:Succeeded'] }
  its conditions are still those of the old revision:
    is: pending
    says: its ClusterObjectSet
    status: *one
    owns:
      - *available
      - {
          resource: clusterobjectsets.olm.operatorframework.io,
          kind: ClusterObjectSet,
          spec: { lifecycleState: Active },
        }
  its new revision has no conditions yet:
    is: pending
    says: a-1, a-2
    status: { activeRevisions: [{ name: a-1 }, { name: a-2 }], conditions: [*installed, *applied] }
  its objects fail their probes:
    is: pending
    says: no replica
    status:
      conditions:
        - *installed
        - *applied
        - { type: Available, status: 'False', reason: ProbeFailure, message: no replica, observedGeneration: 1 }

clustercatalogs.olm.operatorframework.io:
  new: { is: pending }
  ready:
    is: ready
    status: &served
      conditions: [*applied, &serving { type: Serving, status: 'True', reason: Available, observedGeneration: 1 }]
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, status: *served }
  its new image can't be pulled:
    is: pending
    says: 'Retrying: its image is not unpacked; manifest unknown'
    generation: 2
    status:
      conditions:
        - *serving
        - { type: Progressing, status: 'True', reason: Retrying, message: manifest unknown, observedGeneration: 2 }
  its new image is no valid reference:
    is: failed
    generation: 2
    status: { conditions: [*serving, { type: Progressing, status: 'False', reason: Blocked, observedGeneration: 2 }] }
  not served:
    is: pending
    says: it is not served
    status: { conditions: [*applied, { type: Serving, status: 'False', reason: Unavailable, observedGeneration: 1 }] }
  turned off:
    is: ready
    spec: { availabilityMode: Unavailable }
    status:
      conditions:
        [*applied, { type: Serving, status: 'False', reason: UserSpecifiedUnavailable, observedGeneration: 1 }]

clusterobjectsets.olm.operatorframework.io: &revision
  new: { is: pending }
  rolling out: { is: pending, status: { conditions: ['Available=False:ProbeFailure', 'Progressing=True:RollingOut'] } }
  in a collision:
    is: pending
    says: owned by another
    status: { conditions: [{ type: Progressing, status: 'True', reason: Retrying, message: owned by another }] }
  ready: { is: ready, status: { conditions: [Available=True, 'Progressing=True:Succeeded', Succeeded=True] } }
  ready before v1.8: { is: ready, status: { conditions: [Available=True, Succeeded=True] } }
  blocked since: { is: pending, says: Blocked, status: { conditions: [Available=True, 'Progressing=False:Blocked'] } }
  archived: { is: ready, spec: { lifecycleState: Archived }, status: { conditions: ['Progressing=False:Archived'] } }
clusterextensionrevisions.olm.operatorframework.io: *revision
