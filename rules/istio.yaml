# Istio: istio/istio 86c9f01fd73
# From pilot/pkg/status and pilot/pkg/model, the CRDs of istio/api b8f8791d9, and api/v1 of
# istio-ecosystem/sail-operator 328df99dc.

# Configuration has a status only where analysis, ambient mode or a health check is on, and so passes unless that
# holds an objection.
virtualservices.networking.istio.io: &config
  unless:
    - condition=Healthy=False
    - condition=ZtunnelAccepted=False
    - condition=WaypointAccepted=False
    - condition=istio.io/WaypointBound=False
    - jsonpath={.status.validationMessages[*].level}=ERROR
    - jsonpath={.status.validationMessages[*].level}=Error
  for: [create]
  message: ['{.status.validationMessages[*].type.code}']
destinationrules.networking.istio.io: *config
envoyfilters.networking.istio.io: *config
gateways.networking.istio.io: *config
proxyconfigs.networking.istio.io: *config
serviceentries.networking.istio.io: *config
sidecars.networking.istio.io: *config
workloadentries.networking.istio.io: *config
workloadgroups.networking.istio.io: *config
authorizationpolicies.security.istio.io: *config
peerauthentications.security.istio.io: *config
requestauthentications.security.istio.io: *config
telemetries.telemetry.istio.io: *config
trafficextensions.extensions.istio.io: *config
wasmplugins.extensions.istio.io: *config

# The operator that was part of Istio itself.
istiooperators.install.istio.io: jsonpath={.status.status}=HEALTHY

# The Sail operator's state is Healthy, or else the reason of the first condition that is not True.
istios.sailoperator.io: &sail
  observed_generation: '{.status.observedGeneration}'
  for: [condition=Reconciled, condition=Ready, 'jsonpath={.status.state}=Healthy']
istiocnis.sailoperator.io: *sail
istiorevisions.sailoperator.io: *sail
ztunnels.sailoperator.io: *sail
# A tag that no workload uses yet is not Healthy, and there is nothing wrong with it.
istiorevisiontags.sailoperator.io: condition=Reconciled
