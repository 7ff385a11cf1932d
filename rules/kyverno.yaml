# Kyverno: kyverno/kyverno 111e07bbec
# From api/kyverno/, pkg/controllers/{webhook,policystatus,cleanup,deleting}/ and pkg/globalcontext/.

clusterpolicies.kyverno.io: general
policies.kyverno.io: general

# `ready` sums up the conditions that are there, so it may be true before the webhook has the policy. A policy needs
# no webhook if it is off for admission, or if one of Kubernetes' own admission policies was generated from it. Such a
# policy may keep a WebhookConfigured=False from earlier, and with it `ready: false`, so the conditions decide.
validatingpolicies.policies.kyverno.io: &policy
  until:
    - cel: self.status.conditionStatus.conditions.all(c, c.status == "True" || c.type == "WebhookConfigured")
      says: Kyverno does not report it as ready
    - cel: >-
        self.status.conditionStatus.conditions.exists(c, c.type == "WebhookConfigured" && c.status == "True") ||
        has(self.status.generated) && self.status.generated ||
        !self.spec.evaluation.admission.enabled
      says: Kyverno's webhook does not have it yet
  message: ['{.status.conditionStatus.conditions[?(@.status=="False")].message}']
mutatingpolicies.policies.kyverno.io: *policy
generatingpolicies.policies.kyverno.io: *policy
imagevalidatingpolicies.policies.kyverno.io: *policy
namespacedvalidatingpolicies.policies.kyverno.io: *policy
namespacedmutatingpolicies.policies.kyverno.io: *policy
# Before 1.19 this kind gets no status, and so looks like one that Kyverno has not seen.
namespacedgeneratingpolicies.policies.kyverno.io: *policy
namespacedimagevalidatingpolicies.policies.kyverno.io: *policy

# Up to 1.13 Kyverno writes Ready. Later releases write only when an API call last worked, and nothing for a watched
# resource. They leave an old Ready=False in place, so it does not count once a call has worked since.
globalcontextentries.kyverno.io:
  unless:
    - cel: >-
        self.status.conditions.exists(c, c.type == "Ready" && c.status == "False" &&
          !(has(self.status.lastRefreshTime) && has(c.lastTransitionTime) &&
            self.status.lastRefreshTime > c.lastTransitionTime))
      says: 'it could not be loaded: {.status.conditions[?(@.type=="Ready")].message}'
      reason: '{.status.conditions[?(@.type=="Ready")].reason}'
  until:
    cel: >-
      has(self.spec.kubernetesResource) || has(self.status.lastRefreshTime) ||
      self.status.conditions.exists(c, c.type == "Ready" && c.status == "True")
    says: its API call has not worked yet

# These run on a schedule, and their status holds only the time of the last run.
cleanuppolicies.kyverno.io: exists
clustercleanuppolicies.kyverno.io: exists
deletingpolicies.policies.kyverno.io: exists
namespaceddeletingpolicies.policies.kyverno.io: exists

policyexceptions.kyverno.io: exists
policyexceptions.policies.kyverno.io: exists
