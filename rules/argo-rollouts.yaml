# Argo Rollouts: argoproj/argo-rollouts 9f8d111d8
# From pkg/apis/rollouts/v1alpha1/, rollout/, utils/conditions/conditions.go and utils/rollout/rolloututil.go.

# After an edit of `replicas`, or when a ReplicaSet can't be created, the controller writes the new generation beside
# the phase and the counts of the old template.
rollouts.argoproj.io:
  observed_generation: '{.status.observedGeneration}'
  # Degraded may pass by itself, as when a missing Service appears. An abort stays until a retry or a new template.
  # It is about the present spec once the pods of the stable version are as many as that asks for.
  fail_when:
    cel: >-
      self.status.abort && self.status.phase == "Degraded" && !has(self.spec.workloadRef) &&
      !self.status.conditions.exists(c, c.type == "InvalidSpec") &&
      (!has(self.spec.replicas) ||
      self.status.replicas - (has(self.status.updatedReplicas) ? self.status.updatedReplicas : 0) == self.spec.replicas)
    says: its update was aborted
  unless:
    cel: self.status.conditions.exists(c, c.type == "Progressing" && c.reason == "ReplicaSetCreateError")
    says: 'its new ReplicaSet could not be created: {.status.conditions[?(@.type=="Progressing")].message}'
    reason: ReplicaSetCreateError
  for: ['jsonpath={.status.phase}=Healthy']
  until:
    # With traffic routing, Healthy is also False while the old pods are kept for a delay, and get no traffic.
    - cel: >-
        !has(self.status.conditions) || !self.status.conditions.exists(c, c.type == "Healthy" && c.status == "False") ||
        has(self.spec.strategy.canary.trafficRouting) &&
        self.status.updatedReplicas == self.spec.replicas && self.status.replicas > self.spec.replicas
      says: its Healthy condition is still False
    # With workloadRef the template is in another object, whose generation is kept in an annotation.
    - cel: >-
        !has(self.spec.workloadRef) ||
        self.status.workloadObservedGeneration == self.metadata.annotations["rollout.argoproj.io/workload-generation"]
      says: it has not taken up the last edit of {.spec.workloadRef.name}
  message: ['{.status.message}']

analysisruns.argoproj.io: &run
  fail_when:
    cel: self.status.phase in ["Failed", "Error", "Inconclusive"]
    says: its phase is {.status.phase}
  for: ['jsonpath={.status.phase}=Successful']
  message: ['{.status.message}']
experiments.argoproj.io: *run

analysistemplates.argoproj.io: exists
clusteranalysistemplates.argoproj.io: exists
