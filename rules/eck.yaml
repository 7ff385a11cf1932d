# Elastic Cloud on Kubernetes: elastic/cloud-on-k8s 7b93383d8
# From pkg/apis, pkg/controller/common/status.go and each kind's controller.

# Yellow means that a replica shard is unassigned. On a single node it always is.
elasticsearches.elasticsearch.k8s.elastic.co:
  unless: &paused [condition=OrchestrationPaused]
  for: ['jsonpath={.status.phase}=Ready']
  until: >-
    self.status.health == "green" ||
    self.status.health == "yellow" && size(self.spec.nodeSets) == 1 && self.spec.nodeSets[0].count == 1
  message: ['{.status.conditions[?(@.type=="ReconciliationComplete")].message}']

# Green only says that the Deployment is Available, as it is during a rollout. The version is that of the oldest pod.
kibanas.kibana.k8s.elastic.co: &deployment
  unless:
    - condition=OrchestrationPaused
    - jsonpath={.status.associationStatus}=Pending
    - jsonpath={.status.associationStatus}=Failed
    - jsonpath={.status.elasticsearchAssociationStatus}=Pending
    - jsonpath={.status.elasticsearchAssociationStatus}=Failed
    - jsonpath={.status.kibanaAssociationStatus}=Pending
    - jsonpath={.status.kibanaAssociationStatus}=Failed
  for: ['jsonpath={.status.health}=green']
  until: >-
    self.status.availableNodes == self.spec.count && self.status.count == self.spec.count &&
    self.status.version == self.spec.version
apmservers.apm.k8s.elastic.co: *deployment
elasticmapsservers.maps.k8s.elastic.co: *deployment
enterprisesearches.enterprisesearch.k8s.elastic.co: *deployment
packageregistries.packageregistry.k8s.elastic.co: *deployment

# Here green says that every pod is ready and every association is established.
agents.agent.k8s.elastic.co: &pods
  unless: *paused
  for: ['jsonpath={.status.health}=green']
  until: self.status.version == self.spec.version
beats.beat.k8s.elastic.co: *pods
logstashes.logstash.k8s.elastic.co: *pods

elasticsearchautoscalers.autoscaling.k8s.elastic.co:
  for: [condition=Active, condition=Healthy]
stackconfigpolicies.stackconfigpolicy.k8s.elastic.co: jsonpath={.status.phase}=Ready
autoopsagentpolicies.autoops.k8s.elastic.co: jsonpath={.status.phase}=Ready
