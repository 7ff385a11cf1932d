# Linkerd: linkerd/linkerd2 b24cd4059
# From the CRDs in charts/linkerd-crds/ and multicluster/, policy-controller/k8s/status/ and
# multicluster/service-mirror/.

# The policy controller writes no generation, and writes nothing after an edit that leaves its answer as it was.
httproutes.policy.linkerd.io: general
egressnetworks.policy.linkerd.io: condition=Accepted
# Its `status.targetRef` may go on naming an earlier Server, so that is not compared.
httplocalratelimitpolicies.policy.linkerd.io: condition=Accepted

# Whatever manages the machine sets Ready, and Linkerd sends it traffic only then.
externalworkloads.workload.linkerd.io: general

# The status lists the services that the other cluster exports, which may be none, and says nothing of the connection.
# A service that is skipped, as for want of its namespace, has another reason than Error.
links.multicluster.linkerd.io:
  unless:
    - cel: self.status.mirrorServices.exists(s, s.conditions.exists(c, c.reason == "Error"))
      says: 'a service could not be mirrored: {.status.mirrorServices[*].conditions[?(@.reason=="Error")].message}'
    - cel: self.status.federatedServices.exists(s, s.conditions.exists(c, c.reason == "Error"))
      says: 'a service could not be federated: {.status.federatedServices[*].conditions[?(@.reason=="Error")].message}'
  for: [create]

authorizationpolicies.policy.linkerd.io: exists
meshtlsauthentications.policy.linkerd.io: exists
networkauthentications.policy.linkerd.io: exists
serverauthorizations.policy.linkerd.io: exists
servers.policy.linkerd.io: exists
serviceprofiles.linkerd.io: exists
