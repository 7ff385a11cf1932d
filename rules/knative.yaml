# Knative: knative/serving 98e5ef90aa
# From config/ and pkg/apis, and the same of knative/eventing 8cf4c4b67 and knative/operator b4f2c2549.

# Ready sums up the conditions that matter. Ready=False can turn True without an edit, so nothing is failed for good.
services.serving.knative.dev: general
revisions.serving.knative.dev: general
configurations.serving.knative.dev: general
domainmappings.serving.knative.dev: general
routes.serving.knative.dev: general
brokers.eventing.knative.dev: general
eventpolicies.eventing.knative.dev: general
eventtransforms.eventing.knative.dev: general
eventtypes.eventing.knative.dev: general
requestreplies.eventing.knative.dev: general
triggers.eventing.knative.dev: general
channels.messaging.knative.dev: general
inmemorychannels.messaging.knative.dev: general
subscriptions.messaging.knative.dev: general
parallels.flows.knative.dev: general
sequences.flows.knative.dev: general
apiserversources.sources.knative.dev: general
containersources.sources.knative.dev: general
integrationsources.sources.knative.dev: general
pingsources.sources.knative.dev: general
sinkbindings.sources.knative.dev: general
integrationsinks.sinks.knative.dev: general
jobsinks.sinks.knative.dev: general

# The operator asks only that its Deployments are Available. It owns them, so the general rule waits for their rollout.
knativeeventings.operator.knative.dev: general
knativeservings.operator.knative.dev: general

# Serving's own manifest holds an Image, and no controller of Knative's writes its status.
images.caching.internal.knative.dev: exists
clusterdomainclaims.networking.internal.knative.dev: exists
