elasticsearches.elasticsearch.k8s.elastic.co:
  new: { is: pending }
  working:
    { is: pending, says: ApplyingChanges, status: { observedGeneration: 1, phase: ApplyingChanges, health: green } }
  ready: { is: ready, status: &green { observedGeneration: 1, phase: Ready, health: green } }
  edited a moment ago: { is: pending, generation: 2, status: *green }
  yellow on one node: { is: ready, spec: { nodeSets: [{ count: 1 }] }, status: { phase: Ready, health: yellow } }
  yellow on three: { is: pending, spec: { nodeSets: [{ count: 3 }] }, status: { phase: Ready, health: yellow } }
  red: { is: pending, spec: { nodeSets: [{ count: 1 }] }, status: { phase: Ready, health: red } }
  paused: { is: pending, status: { phase: Ready, health: green, conditions: [OrchestrationPaused=True] } }
kibanas.kibana.k8s.elastic.co: &deployment
  new: { is: pending }
  ready:
    {
      is: ready,
      spec: &spec { count: 1, version: 9.1.0 },
      status: { health: green, count: 1, availableNodes: 1, version: 9.1.0, associationStatus: Established },
    }
  rolling: { is: pending, spec: *spec, status: { health: green, count: 2, availableNodes: 1, version: 9.1.0 } }
  waiting to upgrade:
    { is: pending, spec: *spec, status: { health: green, count: 1, availableNodes: 1, version: 9.0.0 } }
  without Elasticsearch:
    {
      is: pending,
      spec: *spec,
      status: { health: green, count: 1, availableNodes: 1, version: 9.1.0, associationStatus: Pending },
    }
apmservers.apm.k8s.elastic.co: *deployment
elasticmapsservers.maps.k8s.elastic.co: *deployment
enterprisesearches.enterprisesearch.k8s.elastic.co: *deployment
packageregistries.packageregistry.k8s.elastic.co: *deployment
agents.agent.k8s.elastic.co: &pods
  ready: { is: ready, spec: { version: 9.1.0 }, status: { health: green, version: 9.1.0 } }
  short of a pod: { is: pending, says: yellow, spec: { version: 9.1.0 }, status: { health: yellow, version: 9.1.0 } }
  upgrading: { is: pending, spec: { version: 9.1.0 }, status: { health: green, version: 9.0.0 } }
beats.beat.k8s.elastic.co: *pods
logstashes.logstash.k8s.elastic.co: *pods
elasticsearchautoscalers.autoscaling.k8s.elastic.co:
  ready: { is: ready, status: { conditions: [Active=True, Healthy=True, Limited=False] } }
  unhealthy: { is: pending, status: { conditions: [Active=True, Healthy=False] } }
stackconfigpolicies.stackconfigpolicy.k8s.elastic.co: &policy
  working: { is: pending, status: { observedGeneration: 1, phase: ApplyingChanges } }
  ready: { is: ready, status: { observedGeneration: 1, phase: Ready } }
autoopsagentpolicies.autoops.k8s.elastic.co: *policy
