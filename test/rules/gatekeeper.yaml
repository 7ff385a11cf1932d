constrainttemplates.templates.gatekeeper.sh:
  new: { is: pending, says: no controller has written its status }
  before any pod has reported: { is: pending, status: { created: false } }
  loaded everywhere:
    is: ready
    status:
      created: true
      byPod:
        - &audit { operations: [audit, generate, mutation-status, status], observedGeneration: 1 }
        - &webhook { operations: [mutation-webhook, webhook], observedGeneration: 1 }
  loaded by a release that has no operation generate:
    { is: ready, status: { created: true, byPod: [{ operations: [audit, status], observedGeneration: 1 }, *webhook] } }
  loaded only by the audit pod: { is: pending, says: no webhook pod, status: { created: true, byPod: [*audit] } }
  created, but with no CRD yet: { is: pending, says: makes its CRD, status: { created: true, byPod: [*webhook] } }
  edited, with one pod behind:
    is: pending
    says: "it is at generation 2, and Gatekeeper's pods have seen 2, 1"
    generation: 2
    status: { created: true, byPod: [{ <<: *audit, observedGeneration: 2 }, *webhook] }
  still created after a bad edit:
    is: pending
    says: var x is unsafe
    generation: 2
    status:
      created: true
      byPod:
        - { <<: *audit, observedGeneration: 2, errors: &unsafe [{ code: ingest_error, message: var x is unsafe }] }
        - { <<: *webhook, observedGeneration: 2, errors: *unsafe }
  in CEL, on a cluster with no admission policies:
    is: ready
    status:
      created: true
      byPod:
        [{ <<: *audit, errors: [{ message: 'no policy: validatingAdmissionPolicy API is not enabled' }] }, *webhook]

'*.constraints.gatekeeper.sh':
  new: { is: pending, resource: &labels k8srequiredlabels.constraints.gatekeeper.sh }
  enforced, with violations:
    is: ready
    resource: *labels
    status:
      totalViolations: 3
      byPod: [&auditing { <<: *audit, enforced: true }, &enforcing { <<: *webhook, enforced: true }]
  audited, but not loaded by any pod: { is: pending, resource: *labels, status: { totalViolations: 0 } }
  enforced only by the audit pod:
    { is: pending, says: no webhook pod, resource: *labels, status: { byPod: [*auditing] } }
  not enforced by one pod:
    { is: pending, says: not every Gatekeeper pod, resource: *labels, status: { byPod: [*auditing, *webhook] } }
  edited a moment ago:
    { is: pending, says: StaleStatus, resource: *labels, generation: 2, status: { byPod: [*auditing, *enforcing] } }
  still enforced after a bad edit:
    is: pending
    says: labels must be a list
    resource: *labels
    generation: 2
    status: { byPod: [{ <<: *enforcing, observedGeneration: 2, errors: [{ message: labels must be a list }] }] }
  in Rego, from which no binding can be made:
    is: ready
    resource: *labels
    spec: { enforcementAction: deny }
    status:
      byPod:
        - { <<: *auditing, enforcementPointsStatus: [{ state: error, message: no CEL, observedGeneration: 1 }] }
        - *enforcing
  on a cluster with no admission policies:
    is: ready
    resource: *labels
    status: &noBinding
      byPod:
        - { <<: *auditing, errors: [{ message: 'cannot generate ValidatingAdmissionPolicyBinding: no such API' }] }
        - *enforcing
  asks for a binding on such a cluster:
    is: pending
    says: no such API
    resource: *labels
    spec: &scoped
      enforcementAction: scoped
      scopedEnforcementActions: [{ action: deny, enforcementPoints: [{ name: vap.k8s.io }] }]
    status: *noBinding
  waits for its binding:
    is: pending
    says: its ValidatingAdmissionPolicyBinding has not been generated
    resource: *labels
    spec: *scoped
    status:
      byPod: [{ <<: *auditing, enforcementPointsStatus: [{ state: waiting, observedGeneration: 1 }] }, *enforcing]
  has its binding:
    is: ready
    resource: *labels
    spec: *scoped
    status:
      byPod:
        [&bound { <<: *auditing, enforcementPointsStatus: [{ state: generated, observedGeneration: 1 }] }, *enforcing]
  edited, with the binding from before:
    is: pending
    resource: *labels
    generation: 2
    spec: *scoped
    status: { byPod: [{ <<: *bound, observedGeneration: 2 }, { <<: *enforcing, observedGeneration: 2 }] }

assign.mutations.gatekeeper.sh: &mutator
  new: { is: pending }
  enforced: { is: ready, status: { byPod: [*auditing, *enforcing] } }
  loaded only by the audit pod: { is: pending, says: no mutating webhook pod, status: { byPod: [*auditing] } }
  edited a moment ago: { is: pending, generation: 2, status: { byPod: [*auditing, *enforcing] } }
  in conflict:
    is: pending
    says: conflicts with b
    status: { byPod: [{ <<: *webhook, errors: [{ type: ErrConflictingSchema, message: conflicts with b }] }] }
assignimage.mutations.gatekeeper.sh: *mutator
assignmetadata.mutations.gatekeeper.sh: *mutator
modifyset.mutations.gatekeeper.sh: *mutator

expansiontemplate.expansion.gatekeeper.sh: &loaded
  new: { is: pending }
  loaded: { is: ready, status: { byPod: [*audit, *webhook] } }
  loaded only by the audit pod: { is: pending, says: no webhook pod, status: { byPod: [*audit] } }
  edited a moment ago:
    { is: pending, says: it is at generation 2, generation: 2, status: { byPod: [*audit, *webhook] } }
  refused:
    { is: pending, says: no such kind, status: { byPod: [{ <<: *webhook, errors: [{ message: no such kind }] }] } }
configs.config.gatekeeper.sh: *loaded
providers.externaldata.gatekeeper.sh:
  <<: *loaded
  of a release whose CRD has no status:
    is: ready
    owns:
      - resource: customresourcedefinitions.apiextensions.k8s.io
        kind: CustomResourceDefinition
        metadata: { name: providers.externaldata.gatekeeper.sh, namespace: null }
        spec: { versions: [{ name: v1, schema: { openAPIV3Schema: { properties: { spec: { type: object } } } } }] }

connections.connection.gatekeeper.sh:
  new: { is: pending }
  with nothing exported yet: { is: ready, status: { byPod: [*audit] } }
  edited a moment ago: { is: pending, generation: 2, status: { byPod: [{ <<: *audit, active: true }] } }
  refused:
    {
      is: pending,
      says: no such driver,
      status: { byPod: [{ <<: *audit, connectionErrors: [{ message: no such driver }] }] },
    }
  cannot export:
    is: pending
    says: the disk is full
    status: { byPod: [{ <<: *audit, publishStatuses: [{ source: audit, errors: [{ message: the disk is full }] }] }] }
  refused by an older release:
    { is: pending, says: no such driver, status: { byPod: [{ <<: *audit, errors: [{ message: no such driver }] }] } }
