# Argo CD: argoproj/argo-cd 37ee0097cf
# From pkg/apis/application/v1alpha1/, controller/appcontroller.go, controller/state.go and
# applicationset/controllers/applicationset_controller.go.

# `operation` is a sync that was asked for or is under way. Conditions have no status: each one that is there holds.
# No generation is kept, but comparedTo repeats the sources that Synced speaks of. Go drops and adds empty values in
# that copy, so it is compared by the fields that say what to deploy.
applications.argoproj.io:
  unless:
    - 'jsonpath={.operation}'
    - 'jsonpath={.status.conditions[*].type}=InvalidSpecError'
    - 'jsonpath={.status.conditions[*].type}=ComparisonError'
    - 'jsonpath={.status.conditions[*].type}=SyncError'
    - 'jsonpath={.status.conditions[*].type}=UnknownError'
    - 'jsonpath={.status.operationState.phase}=Running'
    - 'jsonpath={.status.operationState.phase}=Terminating'
    - 'jsonpath={.status.operationState.phase}=Failed'
    - 'jsonpath={.status.operationState.phase}=Error'
  for: ['jsonpath={.status.sync.status}=Synced', 'jsonpath={.status.health.status}=Healthy']
  until: >-
    (has(self.spec.sources) ? self.spec.sources : has(self.spec.source) ? [self.spec.source] : []).all(want,
    (has(self.spec.sources) ? self.status.sync.comparedTo.sources : [self.status.sync.comparedTo.source]).exists(seen,
    ["repoURL", "targetRevision", "path", "chart"].all(k, (k in want ? want[k] : "") == (k in seen ? seen[k] : "")) &&
    ["helm", "kustomize"].all(tool, !(tool in want) || ["values", "valuesObject", "valueFiles", "images"].all(k,
    !(k in want[tool]) || size(want[tool][k]) == 0 || want[tool][k] == seen[tool][k])) &&
    (!has(want.helm) || !has(want.helm.parameters) || want.helm.parameters.all(p, !has(p.value) || p.value == "" ||
    seen.helm.parameters.exists(q, q.name == p.name && has(q.value) && q.value == p.value)))))
  message: ['{.status.conditions[*].message}', '{.status.health.message}', '{.status.operationState.message}']

# It is ready when its Applications are written. Their health is their own.
applicationsets.argoproj.io:
  unless: [condition=ErrorOccurred, condition=InvalidRolloutConfig, condition=RolloutProgressing]
  for: [condition=ResourcesUpToDate]

appprojects.argoproj.io: exists
