# Envoy Gateway: envoyproxy/gateway d32f282942
# From api/v1alpha1/, internal/gatewayapi/ and internal/provider/kubernetes/, and parts of those in releases 1.2 to 1.9.

# Each Gateway that a policy reaches is an ancestor in its status, up to 16 of them. A target that does not exist is
# skipped in silence. The status never names a route, so a missing one shows only if it is the only target.
backendtrafficpolicies.gateway.envoyproxy.io: &policy
  unless:
    cel: >-
      size(self.status.ancestors) < 16 && self.spec.targetRefs.exists(target,
        target.kind == "Gateway" && !self.status.ancestors.exists(a, a.ancestorRef.name == target.name))
    reason: NotAccepted
    says: not every Gateway of {.spec.targetRefs[?(@.kind=="Gateway")].name} has accepted it
clienttrafficpolicies.gateway.envoyproxy.io: *policy
envoyextensionpolicies.gateway.envoyproxy.io: *policy
securitypolicies.gateway.envoyproxy.io: *policy
envoypatchpolicies.gateway.envoyproxy.io: general

# A refusal is written as Invalid=False, and neither that nor Accepted=True is removed when the other is written, so
# only those of the present generation count. A Backend gets no status while the Backend API is off, or while nothing
# refers to it.
backends.gateway.envoyproxy.io:
  observed_when:
    cel: self.status.conditions.exists(c, c.observedGeneration == self.metadata.generation)
    says: Envoy Gateway has not looked at its present spec, which it does only for a Backend that is in use
  until:
    - cel: '!self.status.conditions.exists(c, c.type == "Invalid" && c.observedGeneration == self.metadata.generation)'
      says: 'it is invalid: {.status.conditions[?(@.type=="Invalid")].message}'
    - cel: >-
        self.status.conditions.exists(c,
          c.type == "Accepted" && c.status == "True" && c.observedGeneration == self.metadata.generation)
      says: it has not been accepted

# It has ancestors only since 1.9, and only once a Gateway or a GatewayClass refers to it.
envoyproxies.gateway.envoyproxy.io:
  exists_when: '!has(self.status) || !has(self.status.ancestors) || size(self.status.ancestors) == 0'

httproutefilters.gateway.envoyproxy.io: exists
