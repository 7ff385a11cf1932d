clusterserviceversions.operators.coreos.com:
  new: { is: pending, says: 'NotInstalled: no controller' }
  succeeded: { is: ready, status: &succeeded { phase: Succeeded, reason: InstallSucceeded }, pods: ready }
  a copy in a target namespace: { is: ready, status: { phase: Succeeded, reason: Copied } }
  its operator is being replaced: { is: pending, says: its Deployment, status: *succeeded, pods: down }
  installing:
    is: pending
    says: 'InstallWaiting: its phase is Installing; waiting for deployment; its Deployment a'
    status: { phase: Installing, reason: InstallWaiting, message: waiting for deployment }
    pods: down
  failed, and tried again:
    { is: pending, says: InstallCheckFailed, status: { phase: Failed, reason: InstallCheckFailed } }
  a requirement is missing:
    is: pending
    says: 'RequirementsNotMet: it needs widgets.example.com; CRD is not present'
    status:
      phase: Pending
      reason: RequirementsNotMet
      requirementStatus:
        - { kind: ServiceAccount, name: operator, status: Present, message: '' }
        - { kind: CustomResourceDefinition, name: widgets.example.com, status: NotPresent, message: CRD is not present }

installplans.operators.coreos.com:
  new: { is: pending }
  not approved: { is: pending, says: RequiresApproval, status: { phase: RequiresApproval } }
  retrying: { is: pending, says: retrying execution, status: { phase: Installing, message: retrying execution } }
  complete: { is: ready, status: { phase: Complete, conditions: [Installed=True] } }
  failed: { is: failed, says: CRD is invalid, status: { phase: Failed, message: CRD is invalid } }

catalogsources.operators.coreos.com:
  new: { is: pending, says: NotConnected, spec: &address { address: 'a:50051' } }
  connected:
    { is: ready, spec: *address, status: &up { connectionState: { address: 'a:50051', lastObservedState: READY } } }
  refused:
    is: pending
    says: 'NotConnected: its connection is TRANSIENT_FAILURE'
    spec: *address
    status: { connectionState: { address: 'a:50051', lastObservedState: TRANSIENT_FAILURE } }
  a new address a moment ago:
    { is: pending, says: 'still to a:50051, not to b:50051', spec: { address: 'b:50051' }, status: *up }
  its new registry can't be made:
    is: pending
    says: violates PodSecurity
    spec: &image { image: 'index:2' }
    status: { <<: *up, reason: RegistryServerError, message: violates PodSecurity }
  a mistyped interval, for which OLM takes its default:
    { is: ready, spec: *image, status: { <<: *up, reason: InvalidIntervalError } }
  its new pod can't pull:
    is: pending
    says: its Pod a-0
    spec: *image
    status: *up
    owns:
      - &pod
        resource: pods
        kind: Pod
        metadata: { labels: { olm.catalogSource: a } }
        spec: { restartPolicy: Always, containers: [{ name: registry, image: 'index:2' }] }
        status: { phase: Pending, conditions: [Ready=False] }
  it polls for a newer image:
    { is: ready, spec: *image, status: *up, owns: [{ <<: *pod, metadata: { labels: { olm.catalogSource: '' } } }] }

operatorgroups.operators.coreos.com:
  new: { is: pending, says: NotResolved }
  for all namespaces: { is: ready, spec: {}, status: { namespaces: [''] } }
  for two: { is: ready, spec: &two { targetNamespaces: [a, b] }, status: { namespaces: [b, a] } }
  by selector: { is: ready, spec: { selector: { matchLabels: { team: a } } }, status: { namespaces: [a] } }
  a namespace was added a moment ago: { is: pending, says: 'to a, b yet', spec: *two, status: { namespaces: [a] } }
  one was removed: { is: pending, spec: *two, status: { namespaces: [a, b, c] } }
  all were removed: { is: pending, says: still has it for a, spec: {}, status: { namespaces: [a] } }
  one of two in its namespace:
    is: pending
    says: 'MultipleOperatorGroupsFound: Multiple OperatorGroup found'
    status:
      namespaces: ['']
      conditions:
        - type: MultipleOperatorGroup
          status: 'True'
          reason: MultipleOperatorGroupsFound
          message: Multiple OperatorGroup found in the same namespace
