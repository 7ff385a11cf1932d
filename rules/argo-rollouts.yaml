# Argo Rollouts: argoproj/argo-rollouts 9f8d111d8
# From pkg/apis/rollouts/v1alpha1/, rollout/sync.go and utils/rollout/rolloututil.go.

# Degraded may pass by itself, as when a missing Service appears. An abort stays until a retry or a new template.
# With workloadRef that template is in another object, whose generation is kept in an annotation.
rollouts.argoproj.io:
  observed_generation: '{.status.observedGeneration}'
  fail_when: >-
    self.status.abort && self.status.phase == "Degraded" && !has(self.spec.workloadRef) &&
    !self.status.conditions.exists(c, c.type == "InvalidSpec")
  for: ['jsonpath={.status.phase}=Healthy']
  until: >-
    !has(self.spec.workloadRef) ||
    self.status.workloadObservedGeneration == self.metadata.annotations["rollout.argoproj.io/workload-generation"]
  message: ['{.status.message}']

analysisruns.argoproj.io: &run
  fail_when: self.status.phase in ["Failed", "Error", "Inconclusive"]
  for: ['jsonpath={.status.phase}=Successful']
  message: ['{.status.message}']
experiments.argoproj.io: *run

analysistemplates.argoproj.io: exists
clusteranalysistemplates.argoproj.io: exists
