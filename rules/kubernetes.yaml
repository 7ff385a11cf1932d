# Kubernetes: kubernetes/api v0.34
# The kinds whose status can say that they don't work, and that need no other object to tell. From the types.go of
# core/v1, autoscaling/v2, policy/v1, certificates/v1, storage/v1, flowcontrol/v1, networking/v1 and
# admissionregistration/v1, and those of apiregistration/v1 and the Gateway API.

# Pending is one that the controller has not seen. Released is one that no claim can use until someone frees it.
persistentvolumes:
  unless: ['jsonpath={.status.phase}=Pending', 'jsonpath={.status.phase}=Failed', 'jsonpath={.status.phase}=Released']
  message: ['{.status.message}']
# Its target is missing. A lack of metrics does not block, since a new pod has none for a minute.
horizontalpodautoscalers.autoscaling:
  unless: [condition=AbleToScale=False]
poddisruptionbudgets.policy:
  observed_generation: '{.status.observedGeneration}'
  unless:
    cel: self.status.conditions.exists(c, c.type == "DisruptionAllowed" && c.reason == "SyncFailed")
    says: 'its pods could not be counted: {.status.conditions[?(@.reason=="SyncFailed")].message}'
certificatesigningrequests.certificates.k8s.io:
  fail_when:
    cel: self.status.conditions.exists(c, c.type in ["Denied", "Failed"] && c.status == "True")
    says: it was denied, or its signer has failed
  for: 'jsonpath={.status.certificate}'
  message: ['{.status.conditions[*].message}']
volumeattachments.storage.k8s.io:
  for: 'jsonpath={.status.attached}=true'
  message: ['{.status.attachError.message}']
flowschemas.flowcontrol.apiserver.k8s.io:
  for: [condition=Dangling=False]
apiservices.apiregistration.k8s.io: condition=Available
gatewayclasses.gateway.networking.k8s.io: condition=Accepted
servicecidrs.networking.k8s.io:
  for: [condition=Ready]
validatingadmissionpolicies.admissionregistration.k8s.io:
  observed_generation: '{.status.observedGeneration}'
