# Sealed Secrets: bitnami-labs/sealed-secrets 86671a88
# From pkg/controller/controller.go.

# A controller that runs with --update-status=false writes nothing, and then this never passes.
sealedsecrets.bitnami.com:
  observed_generation: '{.status.observedGeneration}'
  for: [condition=Synced]
