# AWS Controllers for Kubernetes: aws-controllers-k8s/runtime 95428e7
# From apis/core and pkg/runtime, there and in v0.41.0, and pkg/resource of aws-controllers-k8s/rds-controller
# 8b3f5f2 and aws-controllers-k8s/s3-controller 1051f76.

# Every service's controller writes the same conditions, all anew at each turn, and none has a generation. Ready came
# with version 0.53 of the runtime. After a terminal error nothing is tried until the next edit, and ACK.ResourceSynced
# may be True beside it. While a reference is unresolved, the status has only the condition that says so.
'*.*.services.k8s.aws':
  fail_when:
    cel: self.status.conditions.exists(c, c.type == "ACK.Terminal" && c.status == "True")
    says: its controller has given up on this spec
  unless:
    - condition=ACK.Recoverable
    - condition=ACK.ReferencesResolved=False
    - condition=ACK.ReferencesResolved=Unknown
  for: [condition=ACK.ResourceSynced]
  message: ['{.status.conditions[?(@.type=="ACK.Terminal")].message}']

# An export that has worked has an empty list of conditions. It has no status while its source is missing or not
# synced. Even a terminal error is tried again.
fieldexports.services.k8s.aws:
  unless: [condition=ACK.Terminal, condition=ACK.Recoverable]
  until:
    cel: has(self.status.conditions)
    says: it has not exported a field of {.spec.from.resource.kind} {.spec.from.resource.name} yet

adoptedresources.services.k8s.aws: condition=ACK.Adopted
iamroleselectors.services.k8s.aws: exists
