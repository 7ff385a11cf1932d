elasticsearches.elasticsearch.k8s.elastic.co:
  new: { is: pending }
  working:
    { is: pending, says: ApplyingChanges, status: { observedGeneration: 1, phase: ApplyingChanges, health: green } }
  ready: { is: ready, status: &green { observedGeneration: 1, phase: Ready, health: green } }
  edited a moment ago: { is: pending, generation: 2, status: *green }
  yellow on one node: { is: ready, spec: { nodeSets: [{ count: 1 }] }, status: { phase: Ready, health: yellow } }
  yellow on three:
    {
      is: pending,
      says: its health is yellow,
      spec: { nodeSets: [{ count: 3 }] },
      status: { phase: Ready, health: yellow },
    }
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
  green at the new generation with the old pods:
    {
      is: pending,
      generation: 2,
      pods: down,
      spec: *spec,
      status: &seen { observedGeneration: 2, health: green, count: 1, availableNodes: 1, version: 9.1.0 },
    }
  rolled out: { is: ready, generation: 2, pods: ready, spec: *spec, status: *seen }
  without its package registry:
    {
      is: pending,
      says: the package registry is Failed,
      spec: *spec,
      status: { <<: *seen, packageRegistryAssociationStatus: Failed },
    }
  scaled to zero: { is: ready, spec: { count: 0, version: 9.1.0 }, status: &empty { health: green, count: 0 } }
  with no count: { is: pending, says: no spec.count, spec: { version: 9.1.0 }, status: *empty }
apmservers.apm.k8s.elastic.co: *deployment
elasticmapsservers.maps.k8s.elastic.co: *deployment
enterprisesearches.enterprisesearch.k8s.elastic.co: *deployment
packageregistries.packageregistry.k8s.elastic.co: *deployment
agents.agent.k8s.elastic.co: &pods
  ready: { is: ready, spec: { version: 9.1.0 }, status: { health: green, version: 9.1.0 } }
  short of a pod: { is: pending, says: yellow, spec: { version: 9.1.0 }, status: { health: yellow, version: 9.1.0 } }
  upgrading: { is: pending, spec: { version: 9.1.0 }, status: { health: green, version: 9.0.0 } }
  green with the old pods:
    { is: pending, pods: down, spec: { version: 9.1.0 }, status: { health: green, version: 9.1.0 } }
  given an Elasticsearch that is not there:
    {
      is: pending,
      says: associations with Elasticsearch,
      spec: { version: 9.1.0 },
      status: { health: green, version: 9.1.0, elasticsearchAssociationsStatus: { x/a: Established, x/b: Pending } },
    }
beats.beat.k8s.elastic.co: *pods
logstashes.logstash.k8s.elastic.co: *pods
elasticsearchautoscalers.autoscaling.k8s.elastic.co:
  ready: { is: ready, status: { conditions: [Active=True, Healthy=True, Limited=False] } }
  unhealthy: { is: pending, status: { conditions: [Active=True, Healthy=False] } }
stackconfigpolicies.stackconfigpolicy.k8s.elastic.co: &policy
  working: { is: pending, status: { observedGeneration: 1, phase: ApplyingChanges } }
  ready: { is: ready, status: { observedGeneration: 1, phase: Ready } }
autoopsagentpolicies.autoops.k8s.elastic.co: *policy
