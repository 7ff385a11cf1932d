# KEDA: kedacore/keda 8b4f083ca
# From apis/, controllers/keda/, pkg/scaling/executor/ and pkg/eventemitter/.

# Active=False only means that there is no work. Fallback means that a trigger keeps failing.
scaledobjects.keda.sh:
  unless: [condition=Fallback, condition=HPAActive=False]
scaledjobs.keda.sh: general

# Their status only lists who uses them.
triggerauthentications.keda.sh: exists
clustertriggerauthentications.keda.sh: exists

cloudeventsources.eventing.keda.sh: condition=Active
clustercloudeventsources.eventing.keda.sh: condition=Active
