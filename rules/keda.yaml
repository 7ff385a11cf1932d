# KEDA: kedacore/keda 8b4f083ca
# From apis/, controllers/keda/, pkg/scaling/, pkg/fallback/ and pkg/eventemitter/.

# Ready turns True once the spec is valid, and Active is Unknown until the triggers have been polled. Active=False only
# means that there is no work. Fallback means that a trigger keeps failing.
scaledobjects.keda.sh:
  unless:
    # A pause is asked for with an annotation. Any value that does not read as false counts as true.
    - cel: >-
        "autoscaling.keda.sh/paused-replicas" in self.metadata.annotations ||
        !self.metadata.annotations["autoscaling.keda.sh/paused"].matches("^(0|f|F|false|False|FALSE)$")
      says: it is paused
      reason: ScaledObjectPaused
    # Paused is also True when only one direction is paused, and the autoscaler still works in the other.
    - cel: >-
        self.status.conditions.exists(c, c.type == "Paused" && c.status == "True") &&
        !(has(self.metadata.annotations) && self.metadata.annotations.exists_one(key,
        key in ["autoscaling.keda.sh/paused-scale-in", "autoscaling.keda.sh/paused-scale-out"] &&
        !self.metadata.annotations[key].matches("^(0|f|F|false|False|FALSE)$")))
      says: it is paused
      reason: ScaledObjectPaused
    - condition=Fallback
    - condition=HPAActive=False
  for: [condition=Ready]
  until: &polled
    cel: self.status.conditions.exists(c, c.type == "Active" && c.status != "Unknown")
    says: its triggers have not been polled yet
scaledjobs.keda.sh:
  unless:
    - condition=Paused
    - cel: '!self.metadata.annotations["autoscaling.keda.sh/paused"].matches("^(0|f|F|false|False|FALSE)$")'
      says: it is paused
      reason: ScaledJobPaused
  for: [condition=Ready]
  until: *polled

# Their status only lists who uses them.
triggerauthentications.keda.sh: exists
clustertriggerauthentications.keda.sh: exists

cloudeventsources.eventing.keda.sh: condition=Active
clustercloudeventsources.eventing.keda.sh: condition=Active
