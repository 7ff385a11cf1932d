# External Secrets: external-secrets/external-secrets cc5bfbc22
# From apis/externalsecrets/ and pkg/controllers/.

# syncedResourceVersion is "GENERATION-HASH". Ready is also True when there is no target: it was deleted since the
# provider has no data, or there was none to merge into.
externalsecrets.external-secrets.io:
  observed_generation: '{.status.syncedResourceVersion}'
  unless:
    - 'jsonpath={.status.conditions[?(@.type=="Ready")].reason}=SecretMissing'
    - 'jsonpath={.status.conditions[?(@.type=="Ready")].reason}=SecretDeleted'
    - 'jsonpath={.status.conditions[?(@.type=="Ready")].reason}=ResourceMissing'
    - 'jsonpath={.status.conditions[?(@.type=="Ready")].reason}=ResourceDeleted'
pushsecrets.external-secrets.io:
  observed_generation: '{.status.syncedResourceVersion}'

# Ready means that an object was made in each namespace, not that those have synced.
clusterexternalsecrets.external-secrets.io: &fanOut
  message: ['{.status.failedNamespaces[*].reason}']
clusterpushsecrets.external-secrets.io: *fanOut

secretstores.external-secrets.io: general
clustersecretstores.external-secrets.io: general

# A generator is only read, by the secrets that name it.
'*.generators.external-secrets.io': exists
