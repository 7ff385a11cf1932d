# Kyverno: kyverno/kyverno 111e07bbec
# From api/kyverno/, pkg/controllers/{webhook,policystatus,cleanup,deleting}/ and pkg/globalcontext/.

clusterpolicies.kyverno.io: general
policies.kyverno.io: general

# `ready` sums up the conditions that are there, so it may be true before the webhook has the policy. A policy needs
# no webhook if it is off for admission, or if one of Kubernetes' own admission policies was generated from it.
validatingpolicies.policies.kyverno.io: &policy
  for: ['jsonpath={.status.conditionStatus.ready}=true']
  until: >-
    self.status.conditionStatus.conditions.exists(c, c.type == "WebhookConfigured") ||
    has(self.status.generated) && self.status.generated ||
    !self.spec.evaluation.admission.enabled
  message: ['{.status.conditionStatus.conditions[?(@.status=="False")].message}']
mutatingpolicies.policies.kyverno.io: *policy
generatingpolicies.policies.kyverno.io: *policy
imagevalidatingpolicies.policies.kyverno.io: *policy
namespacedvalidatingpolicies.policies.kyverno.io: *policy
namespacedmutatingpolicies.policies.kyverno.io: *policy
namespacedgeneratingpolicies.policies.kyverno.io: *policy
namespacedimagevalidatingpolicies.policies.kyverno.io: *policy

# Older versions write Ready. Newer ones write only when an API call last worked, and nothing for a watched resource.
globalcontextentries.kyverno.io:
  unless: [condition=Ready=False]
  until: >-
    has(self.spec.kubernetesResource) || has(self.status.lastRefreshTime) ||
    self.status.conditions.exists(c, c.type == "Ready" && c.status == "True")

# These run on a schedule, and their status holds only the time of the last run.
cleanuppolicies.kyverno.io: exists
clustercleanuppolicies.kyverno.io: exists
deletingpolicies.policies.kyverno.io: exists
namespaceddeletingpolicies.policies.kyverno.io: exists

policyexceptions.kyverno.io: exists
policyexceptions.policies.kyverno.io: exists
