# Vertical Pod Autoscaler: kubernetes/autoscaler 55c37cd5eb
# From vertical-pod-autoscaler/pkg/apis and pkg/recommender. Releases before 1.7 write no generation.

# The recommender writes the status about once a minute. It keeps a recommendation while the target has no pods, and
# makes none for containers whose mode is Off. A CronJob may have no pod to measure for a long time.
verticalpodautoscalers.autoscaling.k8s.io:
  exists_when: >-
    self.spec.resourcePolicy.containerPolicies.exists(p, p.containerName == "*") &&
    self.spec.resourcePolicy.containerPolicies.all(p, p.mode == "Off")
  unless: [condition=ConfigUnsupported]
  until:
    cel: >-
      self.status.conditions.exists(c, c.type == "RecommendationProvided" && c.status == "True") ||
      (self.spec.targetRef.kind == "CronJob" &&
      self.status.conditions.exists(c, c.type == "NoPodsMatched" && c.status == "True"))
    says: it has no recommendation for {.spec.targetRef.kind} {.spec.targetRef.name} yet
  message: ['{.status.conditions[?(@.type=="RecommendationProvided")].message}']

verticalpodautoscalercheckpoints.autoscaling.k8s.io: exists
