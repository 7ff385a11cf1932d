services.serving.knative.dev: &knative
  new: { is: pending }
  working: { is: pending, status: { observedGeneration: 1, conditions: [Ready=Unknown] } }
  ready: { is: ready, status: &ready { observedGeneration: 1, conditions: [Ready=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *ready }
  broken:
    {
      is: pending,
      says: not found,
      status: { observedGeneration: 1, conditions: [{ type: Ready, status: 'False', message: not found }] },
    }
revisions.serving.knative.dev:
  scaled to zero:
    {
      is: ready,
      status:
        {
          observedGeneration: 1,
          conditions: [Active=False:NoTraffic, ContainerHealthy=True, Ready=True, ResourcesAvailable=True],
        },
    }
  without its image:
    {
      is: pending,
      status: { observedGeneration: 1, conditions: [ContainerHealthy=False, Ready=False:ContainerMissing] },
    }
configurations.serving.knative.dev: *knative
domainmappings.serving.knative.dev: *knative
routes.serving.knative.dev: *knative
brokers.eventing.knative.dev: *knative
eventpolicies.eventing.knative.dev: *knative
eventtransforms.eventing.knative.dev: *knative
eventtypes.eventing.knative.dev: *knative
requestreplies.eventing.knative.dev: *knative
triggers.eventing.knative.dev: *knative
channels.messaging.knative.dev: *knative
inmemorychannels.messaging.knative.dev: *knative
subscriptions.messaging.knative.dev: *knative
parallels.flows.knative.dev: *knative
sequences.flows.knative.dev: *knative
apiserversources.sources.knative.dev: *knative
containersources.sources.knative.dev: *knative
integrationsources.sources.knative.dev: *knative
pingsources.sources.knative.dev: *knative
sinkbindings.sources.knative.dev: *knative
integrationsinks.sinks.knative.dev: *knative
jobsinks.sinks.knative.dev: *knative
knativeeventings.operator.knative.dev: &operator
  new: { is: pending }
  ready: { is: ready, pods: ready, status: *ready }
  edited a moment ago: { is: pending, generation: 2, pods: ready, status: *ready }
  Ready while a pod is replaced: { is: pending, says: its Deployment, pods: down, status: *ready }
knativeservings.operator.knative.dev: *operator
