# Argo CD: argoproj/argo-cd 37ee0097cf
# From pkg/apis/application/v1alpha1/, controller/appcontroller.go, controller/state.go, controller/sync.go,
# controller/hydrator/ and applicationset/controllers/applicationset_controller.go.

# `operation` is a sync that was asked for or is under way. Conditions have no status: each one that is there holds.
applications.argoproj.io:
  # No generation is kept, but comparedTo repeats the destination and the sources that the status speaks of. That copy
  # drops and adds empty values. An invalid spec is never copied: the sync status is Unknown, and a condition says why.
  observed_when:
    - cel: '!has(self.metadata.annotations) || !("argocd.argoproj.io/refresh" in self.metadata.annotations)'
      says: the refresh that was asked for is not done
    - cel: >-
        self.status.sync.status == "Unknown" || !has(self.spec.destination) ||
        self.spec.destination.all(key, self.spec.destination[key] == "" ||
        self.spec.destination[key] == self.status.sync.comparedTo.destination[key])
      says: Argo CD has not looked at its new destination yet
    - cel: |-
        self.status.sync.status == "Unknown" || has(self.spec.sourceHydrator) ||
        [{
          "wanted": has(self.spec.sources) && self.spec.sources != [] ? self.spec.sources : [self.spec.source],
          "seen": has(self.status.sync.comparedTo.sources) ?
            self.status.sync.comparedTo.sources : [self.status.sync.comparedTo.source]
        }].all(sources, size(sources.wanted) == size(sources.seen) && sources.wanted.all(want, sources.seen.exists(seen,
          ["repoURL", "targetRevision", "path", "chart"].all(key,
            (key in want ? want[key] : "") == (key in seen ? seen[key] : "")) &&

          ["helm", "kustomize", "directory", "plugin"].all(tool,
            // No option was removed.
            (!(tool in seen) || seen[tool].all(key, seen[tool][key] == {} || key in want[tool])) &&

            // No option was added or changed. Jsonnet's options are not compared.
            (!(tool in want) || want[tool].all(key, key == "jsonnet" || [want[tool][key]].all(option,
              option in ["", false, [], {}] || option == seen[tool][key] ||

              // The items of these lists lose their empty fields too.
              key in ["parameters", "patches"] && size(option) == size(seen[tool][key]) &&
              option.all(item, seen[tool][key].exists(copy, item.all(field,
                item[field] in ["", false, [], {}] || item[field] == copy[field] ||
                field == "target" && item.target.all(part, item.target[part] == "" ||
                  item.target[part] == copy.target[part])))) ||

              // The status is written as a merge patch, which loses nulls. Values with one in their first three
              // levels are not compared.
              key == "valuesObject" && option.exists(a, option[a] == null ||
                type(option[a]) == map && option[a].exists(b, option[a][b] == null ||
                  type(option[a][b]) == map && option[a][b].exists(c, option[a][b][c] == null)))
            )))
          )
        )))
      says: Argo CD has not looked at its new source yet

  # The phase stays Running while retries are left, and automatic sync never tries the same revision and source again.
  # A sync of another revision or source is a leftover. So is a dry run, or a repair of resources that are in sync.
  fail_when:
    cel: |-
      !has(self.operation) && self.status.sync.status != "Unknown" &&
      [self.status.operationState].all(last,
        last.phase in ["Failed", "Error"] && !has(last.operation.sync.dryRun) &&
        (self.status.sync.status == "OutOfSync" || !has(last.operation.sync.resources)) &&
        (has(self.status.sync.comparedTo.sources) ?
          last.syncResult.revisions == self.status.sync.revisions &&
          last.syncResult.sources == self.status.sync.comparedTo.sources :
          last.syncResult.revision == self.status.sync.revision &&
          last.syncResult.source == self.status.sync.comparedTo.source))
    says: the sync of its present revision has failed, and has no retries left
  unless:
    - cel: has(self.operation)
      says: a sync was asked for, and is not done
    - cel: >-
        self.status.conditions.exists(c,
        c.type in ["InvalidSpecError", "ComparisonError", "SyncError", "UnknownError"])
      says: it reports {.status.conditions[*].type}
    - 'jsonpath={.status.operationState.phase}=Running'
    - 'jsonpath={.status.operationState.phase}=Terminating'
    - cel: self.status.operationState.phase in ["Failed", "Error"] && !has(self.status.operationState.syncResult)
      says: its last sync could not start
  for: ['jsonpath={.status.sync.status}=Synced', 'jsonpath={.status.health.status}=Healthy']
  # With a hydrator, Synced speaks of the branch that it writes, which may be behind the dry source.
  until:
    cel: >-
      !has(self.spec.sourceHydrator) || [self.status.sourceHydrator.currentOperation].all(last,
      last.phase == "Hydrated" && ["repoURL", "targetRevision", "path"].all(key,
      last.sourceHydrator.drySource[key] == self.spec.sourceHydrator.drySource[key]))
    says: its dry source is not hydrated yet
  message:
    - '{.status.conditions[*].message}'
    - '{.status.health.message}'
    - '{.status.operationState.message}'
    - '{.status.sourceHydrator.currentOperation.message}'

# It is ready when its Applications are written. Their health is their own.
# Older releases leave RolloutProgressing behind when the strategy is removed.
applicationsets.argoproj.io:
  unless:
    - condition=ErrorOccurred
    - condition=InvalidRolloutConfig
    - cel: >-
        self.spec.strategy.type == "RollingSync" &&
        self.status.conditions.exists(c, c.type == "RolloutProgressing" && c.status == "True")
      says: 'its Applications are being rolled out: {.status.conditions[?(@.type=="RolloutProgressing")].message}'
      reason: '{.status.conditions[?(@.type=="RolloutProgressing")].reason}'
    - cel: '"argocd.argoproj.io/application-set-refresh" in self.metadata.annotations'
      says: the refresh that was asked for is not done
  for: [condition=ResourcesUpToDate]

appprojects.argoproj.io: exists
