# Elastic Cloud on Kubernetes: elastic/cloud-on-k8s 7b93383d8
# From pkg/apis, pkg/controller/common/status.go and each kind's controller.

# Yellow means that a replica shard is unassigned. On a single node it always is.
elasticsearches.elasticsearch.k8s.elastic.co:
  unless: [condition=OrchestrationPaused]
  for: ['jsonpath={.status.phase}=Ready']
  until:
    cel: >-
      self.status.health == "green" ||
      self.status.health == "yellow" && size(self.spec.nodeSets) == 1 && self.spec.nodeSets[0].count == 1
    says: its health is {.status.health}
  message: ['{.status.conditions[?(@.type=="ReconciliationComplete")].message}']

# The operator writes the new generation beside the health of the old pods, and leaves the pods alone while an
# association is not established. Green only says that the Deployment is Available, as it is during a rollout. The
# version is that of the oldest pod.
kibanas.kibana.k8s.elastic.co: &deployment
  owned_workloads: true
  unless: &held
    - condition=OrchestrationPaused
    - cel: self.status.elasticsearchAssociationStatus in ["Pending", "Failed"]
      says: its association with Elasticsearch is {.status.elasticsearchAssociationStatus}
    - cel: self.status.associationStatus in ["Pending", "Failed"]
      says: its association with Elasticsearch is {.status.associationStatus}
    - cel: >-
        self.status.elasticsearchAssociationsStatus.exists(name,
        self.status.elasticsearchAssociationsStatus[name] in ["Pending", "Failed"])
      says: its associations with Elasticsearch are {.status.elasticsearchAssociationsStatus.*}
    - cel: self.status.kibanaAssociationStatus in ["Pending", "Failed"]
      says: its association with Kibana is {.status.kibanaAssociationStatus}
    - cel: self.status.fleetServerAssociationStatus in ["Pending", "Failed"]
      says: its association with Fleet Server is {.status.fleetServerAssociationStatus}
    - cel: self.status.enterpriseSearchAssociationStatus in ["Pending", "Failed"]
      says: its association with Enterprise Search is {.status.enterpriseSearchAssociationStatus}
    - cel: self.status.packageRegistryAssociationStatus in ["Pending", "Failed"]
      says: its association with the package registry is {.status.packageRegistryAssociationStatus}
  for: ['jsonpath={.status.health}=green']
  until:
    - cel: has(self.spec.count)
      says: it has no spec.count, so it gets no pods
    - cel: self.spec.count == 0 || self.status.availableNodes == self.spec.count
      says: '{.status.availableNodes} of {.spec.count} pods are available'
    - cel: self.status.count == self.spec.count
      says: it has {.status.count} pods, not {.spec.count}
    - cel: self.spec.count == 0 || self.status.version == self.spec.version
      says: &version its oldest pod has the version {.status.version}, not {.spec.version}
apmservers.apm.k8s.elastic.co: *deployment
elasticmapsservers.maps.k8s.elastic.co: *deployment
enterprisesearches.enterprisesearch.k8s.elastic.co: *deployment
packageregistries.packageregistry.k8s.elastic.co: *deployment

# Here green says that every pod that there is, old or new, is ready.
agents.agent.k8s.elastic.co: &pods
  owned_workloads: true
  unless: *held
  for: ['jsonpath={.status.health}=green']
  until:
    cel: self.status.version == self.spec.version
    says: *version
beats.beat.k8s.elastic.co: *pods
logstashes.logstash.k8s.elastic.co: *pods

elasticsearchautoscalers.autoscaling.k8s.elastic.co:
  for: [condition=Active, condition=Healthy]
stackconfigpolicies.stackconfigpolicy.k8s.elastic.co: jsonpath={.status.phase}=Ready
autoopsagentpolicies.autoops.k8s.elastic.co: jsonpath={.status.phase}=Ready
