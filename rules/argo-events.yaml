# Argo Events: argoproj/argo-events 6478ece49
# From pkg/apis/events/v1alpha1/ and pkg/reconciler/.

# Deployed means that the workload was applied. The status says nothing of its pods, and keeps no generation.
eventbus.argoproj.io:
  owned_workloads: true
  for: [condition=Deployed, condition=Configured]
eventsources.argoproj.io:
  owned_workloads: true
  for: [condition=SourcesProvided, condition=Deployed]
sensors.argoproj.io:
  owned_workloads: true
  for: [condition=DependenciesProvided, condition=TriggersProvided, condition=Deployed]
