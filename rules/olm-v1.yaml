# OLM v1: operator-framework/operator-controller df2c201d
# From api/v1/, internal/operator-controller/controllers/ and applier/, and internal/catalogd/controllers/core/.

# Progressing stays True, and has the reason Succeeded once the spec is applied. Installed also stays True for the old
# bundle while an upgrade fails. The default runtime does not wait for the bundle's workloads.
#
# The Boxcutter runtime lists its revisions in activeRevisions, and copies their conditions with the extension's present
# generation. Just after an edit those are still the old revision's, so the revisions themselves are read, and a
# Blocked that may be such a copy is no failure.
clusterextensions.olm.operatorframework.io:
  owned_workloads: true
  fail_when:
    cel: >-
      self.status.conditions.exists(c, c.type == "Progressing" && c.status == "False" &&
      (c.reason == "InvalidConfiguration" || c.reason == "Blocked" && !has(self.status.activeRevisions)))
    says: OLM has given up on it
    reason: &reason '{.status.conditions[?(@.type=="Progressing")].reason}'
  until:
    - cel: &applied self.status.conditions.exists(c, c.type == "Progressing" && c.reason == "Succeeded")
      says: its spec is not applied yet
      reason: *reason
    - cel: >-
        self.status.conditions.exists(c,
        c.type == "Installed" && c.status == "True" && c.observedGeneration == self.metadata.generation)
      says: its bundle is not installed
    - cel: '!has(self.status.activeRevisions) || size(self.status.activeRevisions) == 1'
      says: its revisions {.status.activeRevisions[*].name} are active at once
    - cel: >-
        self.status.conditions.all(c,
        c.type != "Available" || c.status == "True" || c.observedGeneration < self.metadata.generation)
      says: its objects are not available
  owned:
    - kind: clusterobjectsets.olm.operatorframework.io
      optional: true
      when: &boxcutter has(self.status.activeRevisions)
    - kind: clusterextensionrevisions.olm.operatorframework.io
      optional: true
      when: *boxcutter
  message:
    - '{.status.conditions[?(@.type=="Progressing")].message}'
    - '{.status.conditions[?(@.reason=="Failed")].message}'
    - '{.status.conditions[?(@.reason=="ProbeFailure")].message}'

# Serving stays True for the old content while a new image can't be pulled. A catalog may be turned off on purpose.
clustercatalogs.olm.operatorframework.io:
  fail_when:
    cel: self.status.conditions.exists(c, c.type == "Progressing" && c.status == "False" && c.reason == "Blocked")
    says: catalogd has given up on it
    reason: *reason
  until:
    - cel: *applied
      says: its image is not unpacked
      reason: *reason
    - cel: >-
        self.status.conditions.exists(c, c.type == "Serving" && c.observedGeneration == self.metadata.generation &&
        (c.status == "True" || c.reason == "UserSpecifiedUnavailable"))
      says: it is not served
  message: ['{.status.conditions[?(@.type=="Progressing")].message}']

# A revision goes on trying after its deadline. One that has been replaced is archived, and stays as history.
clusterobjectsets.olm.operatorframework.io: &revision
  exists_when: self.spec.lifecycleState == "Archived"
  unless: [condition=Progressing=False]
  for: [condition=Available]
  message: ['{.status.conditions[?(@.reason=="Retrying")].message}']
# This is its name before v1.9.
clusterextensionrevisions.olm.operatorframework.io: *revision
