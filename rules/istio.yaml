# Istio: istio/istio 86c9f01fd73
# From pilot/pkg/{status,model}/ and pilot/pkg/serviceregistry/{ambient,serviceentry}/, the CRDs of istio/api b8f8791d9,
# and api/v1/ and controllers/ of istio-ecosystem/sail-operator 328df99dc.

# Configuration has a status only where analysis, ambient mode or a health check is on, and so passes unless that
# holds an objection.
virtualservices.networking.istio.io: &config
  unless:
    - &analysisError
      cel: self.status.validationMessages.exists(m, m.level in ["ERROR", "Error"])
      says: Istio's analysis has found an error in it
  for: [create]
  message: &codes ['{.status.validationMessages[*].type.code}']
destinationrules.networking.istio.io: *config
envoyfilters.networking.istio.io: *config
gateways.networking.istio.io: *config
proxyconfigs.networking.istio.io: *config
sidecars.networking.istio.io: *config
workloadgroups.networking.istio.io: *config
peerauthentications.security.istio.io: *config
requestauthentications.security.istio.io: *config
telemetries.telemetry.istio.io: *config
trafficextensions.extensions.istio.io: *config
wasmplugins.extensions.istio.io: *config

# Every wildcard host without a waypoint gets WaypointMissing, also one that is meant for sidecars. So that counts only
# with DYNAMIC_DNS, which in ambient mode is a waypoint's work.
serviceentries.networking.istio.io:
  unless:
    - *analysisError
    - condition=istio.io/WaypointBound=False
    - cel: >-
        self.spec.resolution == "DYNAMIC_DNS" &&
        self.status.conditions.exists(c, c.type == "istio.io/WaypointMissing" && c.status == "True")
      says: it has no effect until it is bound to a waypoint
  for: [create]
  message: *codes

# An entry with a health check gets no traffic until that has passed once.
workloadentries.networking.istio.io:
  unless:
    - *analysisError
    - condition=istio.io/WaypointBound=False
    - condition=Healthy=False
    - cel: >-
        self.metadata.annotations["proxy.istio.io/health-checks-enabled"] == "true" &&
        !(has(self.status) && has(self.status.conditions) && self.status.conditions.exists(c, c.type == "Healthy"))
      says: its health check has not passed yet
  for: [create]
  message: *codes

# In ambient mode a policy gets WaypointAccepted if it has targets, and else ZtunnelAccepted. An edit from one form to
# the other leaves the old condition behind. Generations are strings here, and 1.24 writes none.
#
# ztunnel turns down every CUSTOM, AUDIT or dry-run policy, whichever pods it selects. The last two guard nothing, and a
# gateway enforces CUSTOM by itself. On other pods, a CUSTOM policy may be a check that nothing makes.
authorizationpolicies.security.istio.io:
  unless:
    - cel: >-
        size(self.status.conditions) > 0 &&
        self.status.conditions.all(c, int(c.observedGeneration) < self.metadata.generation)
      says: istiod has not looked at its present spec yet
      reason: StaleStatus
    - *analysisError
    - cel: >-
        self.status.conditions.exists(c,
          c.type == "WaypointAccepted" && (c.status == "False" || c.reason == "PartiallyInvalid") &&
          (!has(c.observedGeneration) || int(c.observedGeneration) == self.metadata.generation))
      says: 'a target has no waypoint to enforce it: {.status.conditions[?(@.type=="WaypointAccepted")].message}'
      reason: '{.status.conditions[?(@.type=="WaypointAccepted")].reason}'
    - cel: >-
        self.spec.action == "CUSTOM" &&
        self.status.conditions.exists(c,
          c.type == "ZtunnelAccepted" && c.status == "False" && !c.message.contains("dry-run") &&
          (!has(c.observedGeneration) || int(c.observedGeneration) == self.metadata.generation)) &&
        !(has(self.spec.selector) && has(self.spec.selector.matchLabels) &&
          self.spec.selector.matchLabels.exists(label,
            label == "istio" || label.endsWith("/gateway-name") ||
            self.spec.selector.matchLabels[label].matches("^istio-|(in|e)gressgateway")))
      says: ztunnel does not enforce a CUSTOM action, and its selector does not name a gateway
      reason: UnsupportedValue
  for: [create]
  message: *codes

# The operator that was part of Istio itself.
istiooperators.install.istio.io: jsonpath={.status.status}=HEALTHY

# The Sail operator's state is Healthy, or else the reason of the first condition that is not True. It counts ready pods
# without asking whether they are updated.
istiorevisions.sailoperator.io: &sail
  observed_generation: '{.status.observedGeneration}'
  for: &healthy [condition=Reconciled, condition=Ready, 'jsonpath={.status.state}=Healthy']
  owned_workloads: true
istiocnis.sailoperator.io: *sail
ztunnels.sailoperator.io: *sail
# An Istio hands an edit on to its active revision, and at once copies that revision's status, which is still old.
istios.sailoperator.io:
  observed_generation: '{.status.observedGeneration}'
  for: *healthy
  owned:
    - kind: istiorevisions.sailoperator.io
      where: owned.metadata.name == self.status.activeRevisionName
      optional: true
# A tag that no workload uses yet is not Healthy, and there is nothing wrong with it.
istiorevisiontags.sailoperator.io: condition=Reconciled
