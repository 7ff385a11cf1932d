# cert-manager: cert-manager/cert-manager 2d0d7f7f7
# From pkg/apis/, and certificates/, certificaterequests/, acmeorders/ and acmechallenges/ in pkg/controller/.
# Bundles: cert-manager/trust-manager fc1b53d.

issuers.cert-manager.io: general
clusterissuers.cert-manager.io: general

# Ready stays True during a renewal, and after one that failed, which is tried again later. When a bad edit is
# reverted, its failure stays in Issuing, and its request stays too. So a failure of an older generation counts only if
# the certificate was due for renewal by then. The present request is the one for the next revision.
certificates.cert-manager.io:
  unless:
    - condition=Issuing
    - cel: >-
        self.status.conditions.exists(c, c.type == "Issuing" && c.status == "False" && c.reason != "Issued" &&
        (!has(c.observedGeneration) || c.observedGeneration == self.metadata.generation ||
        self.status.lastFailureTime >= self.status.renewalTime))
      says: its last issuance failed
  owned:
    - kind: certificaterequests.cert-manager.io
      optional: true
      when: >-
        self.status.conditions.exists(c,
        c.type == "Ready" && c.status != "True" || c.type == "Issuing" && c.status == "True")
      where: >-
        int(owned.metadata.annotations["cert-manager.io/certificate-revision"]) ==
        (has(self.status.revision) ? int(self.status.revision) + 1 : 1)
  message: ['{.status.conditions[?(@.type=="Issuing")].message}']

# A request is made once. The next attempt is a new request. No issuer looks at it before it is approved, and only an
# ACME issuer makes an Order for it.
certificaterequests.cert-manager.io:
  fail_when:
    - cel: self.status.conditions.exists(c, c.type == "Denied" && c.status == "True")
      says: it was denied
    - cel: self.status.conditions.exists(c, c.type == "InvalidRequest" && c.status == "True")
      says: it is invalid
    - cel: >-
        self.status.conditions.exists(c, c.type == "Ready" && c.status == "False" && c.reason in ["Failed", "Denied"])
      says: it has failed
  unless:
    - cel: '!has(self.status) || !has(self.status.conditions)'
      says: it has been neither approved nor denied
    - cel: self.status.conditions.all(c, c.type == "Approved")
      says: its issuer {.spec.issuerRef.name} has not answered
  for: [condition=Ready]
  owned:
    - kind: orders.acme.cert-manager.io
      optional: true
      when: self.status.conditions.exists(c, c.type == "Ready" && c.status != "True")
  message: ['{.status.conditions[?(@.type!="Approved")].message}']

# An Order has a Challenge for each name that is not authorized yet, and deletes them once it is valid.
orders.acme.cert-manager.io:
  fail_when: &ended
    cel: self.status.state in ["invalid", "expired", "errored"]
    says: its state is {.status.state}
  for: ['jsonpath={.status.state}=valid']
  owned:
    - kind: challenges.acme.cert-manager.io
      optional: true
      when: self.status.state != "valid"
  message: ['{.status.reason}']
challenges.acme.cert-manager.io:
  fail_when: *ended
  for: ['jsonpath={.status.state}=valid']
  message: ['{.status.reason}']

bundles.trust.cert-manager.io: condition=Synced
