# cert-manager: cert-manager/cert-manager 2d0d7f7f7
# From pkg/apis/, pkg/acme/acme.go and pkg/controller/certificates/. Bundles: cert-manager/trust-manager fc1b53d.

issuers.cert-manager.io: general
clusterissuers.cert-manager.io: general

# Ready stays True during a renewal, and after one that failed, which is tried again later. Issuing is read by its
# path, because a finished one may stay behind with an old generation.
certificates.cert-manager.io:
  unless:
    - 'jsonpath={.status.conditions[?(@.type=="Issuing")].status}=True'
    - 'jsonpath={.status.conditions[?(@.type=="Issuing")].reason}=Failed'
  message: ['{.status.conditions[?(@.type=="Issuing")].message}']

# A request is made once. The next attempt is a new request.
certificaterequests.cert-manager.io:
  fail_when: >-
    self.status.conditions.exists(c, c.type in ["Denied", "InvalidRequest"] && c.status == "True" ||
    c.type == "Ready" && c.status == "False" && c.reason in ["Failed", "Denied"])
  message: ['{.status.conditions[?(@.type=="Denied")].message}']

orders.acme.cert-manager.io: &acme
  fail_when: self.status.state in ["invalid", "expired", "errored"]
  for: ['jsonpath={.status.state}=valid']
  message: ['{.status.reason}']
challenges.acme.cert-manager.io: *acme

bundles.trust.cert-manager.io: condition=Synced
