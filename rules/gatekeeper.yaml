# Gatekeeper: open-policy-agent/gatekeeper dd8507eb97
# From apis/status/, pkg/controller/ and the Helm chart, and parts of those in releases 3.17 to 3.23.

# Each Gatekeeper pod loads an object by itself, and gets an entry in `byPod` once it has. So the first entry may be the
# audit pod's, while the webhook still lets everything through.
#
# `created` turns true with the first pod that compiles a template, and stays true after a bad edit. The CRD is made by
# the pod with the operation `generate`, which is usually the one that has `status` too. On a cluster that has no
# ValidatingAdmissionPolicies, that pod reports an error although the template works.
constrainttemplates.templates.gatekeeper.sh:
  observed_when: &seenByEachPod
    cel: self.status.byPod.all(p, p.observedGeneration == self.metadata.generation)
    says: &behind >-
      it is at generation {.metadata.generation}, and Gatekeeper's pods have seen {.status.byPod[*].observedGeneration}
  unless:
    - cel: self.status.byPod.exists(p, has(p.errors) && p.errors.exists(e, !e.message.contains("API is not enabled")))
      says: &errors Gatekeeper reports an error
  until:
    - &inWebhook
      cel: self.status.byPod.exists(p, "webhook" in p.operations)
      says: no webhook pod of Gatekeeper has loaded it yet
    - cel: self.status.byPod.exists(p, "generate" in p.operations || "status" in p.operations)
      says: the Gatekeeper pod that makes its CRD has not loaded it yet
  message: &messages ['{.status.byPod[*].errors[*].message}']

# `enforced` stays true after a bad edit, so the errors count too. Violations are about other objects, and do not.
# By default Gatekeeper tries to make a ValidatingAdmissionPolicyBinding for every constraint, and complains where none
# is possible. That matters only if the constraint names that enforcement point.
'*.constraints.gatekeeper.sh':
  observed_when: *seenByEachPod
  unless:
    - cel: >-
        self.status.byPod.exists(p, has(p.errors) &&
          p.errors.exists(e, !e.message.contains("cannot generate ValidatingAdmissionPolicyBinding")))
      says: *errors
    - cel: >-
        self.spec.enforcementAction == "scoped" &&
        self.spec.scopedEnforcementActions.exists(a, a.enforcementPoints.exists(e, e.name == "vap.k8s.io")) &&
        !self.status.byPod.exists(p, has(p.enforcementPointsStatus) &&
          p.enforcementPointsStatus.exists(e,
            e.state == "generated" && e.observedGeneration == self.metadata.generation))
      says: its ValidatingAdmissionPolicyBinding has not been generated
  until:
    - &enforced
      cel: self.status.byPod.all(p, has(p.enforced) && p.enforced)
      says: not every Gatekeeper pod enforces it
    - *inWebhook
  message: ['{.status.byPod[*].errors[*].message}', '{.status.byPod[*].enforcementPointsStatus[*].message}']

# A mutator that is invalid, or that conflicts with another, is not enforced.
assign.mutations.gatekeeper.sh: &mutator
  observed_when: *seenByEachPod
  until:
    - *enforced
    - cel: self.status.byPod.exists(p, "mutation-webhook" in p.operations)
      says: no mutating webhook pod of Gatekeeper has loaded it yet
  message: *messages
assignimage.mutations.gatekeeper.sh: *mutator
assignmetadata.mutations.gatekeeper.sh: *mutator
modifyset.mutations.gatekeeper.sh: *mutator

expansiontemplate.expansion.gatekeeper.sh: &loaded
  observed_when: *seenByEachPod
  unless:
    - cel: self.status.byPod.exists(p, has(p.errors))
      says: *errors
  until: *inWebhook
  message: *messages
configs.config.gatekeeper.sh: *loaded

# A Provider has a status only since 3.21. Without one, the general rule tells by the CRD whether any is to come. With
# one, `exists_when` is the test, and the clauses say what is missing.
providers.externaldata.gatekeeper.sh:
  exists_when: >-
    self.status.byPod.all(p, p.observedGeneration == self.metadata.generation && !has(p.errors)) &&
    self.status.byPod.exists(p, "webhook" in p.operations)
  observed_when:
    - cel: '!has(self.status) || self.status.byPod.all(p, p.observedGeneration == self.metadata.generation)'
      says: *behind
    - cel: '!has(self.status) || self.status.byPod.all(p, !has(p.errors))'
      says: 'Gatekeeper reports an error: {.status.byPod[*].errors[*].message}'
      reason: NotSettled
    - cel: '!has(self.status) || self.status.byPod.exists(p, "webhook" in p.operations)'
      says: no webhook pod of Gatekeeper has loaded it yet

# Only the pods that export violations report. `active` is left out, since it stays false until there is one to export.
connections.connection.gatekeeper.sh:
  observed_when: *seenByEachPod
  unless:
    - cel: >-
        self.status.byPod.exists(p, has(p.errors) || has(p.connectionErrors) ||
          has(p.publishStatuses) && p.publishStatuses.exists(s, has(s.errors)))
      says: *errors
  until:
    cel: size(self.status.byPod) > 0
    says: no Gatekeeper pod has loaded it yet
  message:
    - '{.status.byPod[*].errors[*].message}'
    - '{.status.byPod[*].connectionErrors[*].message}'
    - '{.status.byPod[*].publishStatuses[*].errors[*].message}'

syncsets.syncset.gatekeeper.sh: exists
