# External Secrets: external-secrets/external-secrets cc5bfbc22
# From apis/externalsecrets/ and pkg/controllers/.

# syncedResourceVersion is "GENERATION-HASH", and is written only after a sync that has succeeded.
externalsecrets.external-secrets.io:
  observed_generation: '{.metadata.generation}'
  # With CreatedOnce, or a periodic refresh whose interval is zero, an edit starts no sync.
  observed_when:
    cel: >-
      self.status.syncedResourceVersion.startsWith(string(self.metadata.generation) + "-") ||
      has(self.status.syncedResourceVersion) &&
      (has(self.spec.refreshPolicy) && self.spec.refreshPolicy != "Periodic" ?
      self.spec.refreshPolicy == "CreatedOnce" : !self.spec.refreshInterval.matches("[1-9]"))
    says: its present spec has not been synced
  unless:
    # Ready is also True when there is no target: it was deleted since the provider has no data, or there was none to
    # merge into.
    - cel: >-
        self.status.conditions.exists(c, c.type == "Ready" &&
        c.reason in ["SecretMissing", "SecretDeleted", "ResourceMissing", "ResourceDeleted"])
      says: its target does not exist ({.status.conditions[?(@.type=="Ready")].reason})
    # A target with a new name is written even if the secret is never refreshed.
    - cel: '!has(self.spec.target.manifest) && !(self.status.binding.name in ["", self.spec.target.name])'
      says: its Secret is still {.status.binding.name}, not {.spec.target.name}

# Releases before 0.14 write no syncedResourceVersion for this kind. Later ones write it together with Ready=True.
pushsecrets.external-secrets.io:
  observed_when:
    cel: >-
      !has(self.status.syncedResourceVersion) ||
      self.status.syncedResourceVersion.startsWith(string(self.metadata.generation) + "-")
    says: its present spec has not been pushed

# Ready means that an object was made in each namespace, not that those have synced.
clusterexternalsecrets.external-secrets.io:
  owned: [{ kind: externalsecrets.external-secrets.io, optional: true }]
  message: &failedNamespaces ['{.status.failedNamespaces[*].reason}']
clusterpushsecrets.external-secrets.io:
  owned: [{ kind: pushsecrets.external-secrets.io, optional: true }]
  message: *failedNamespaces

secretstores.external-secrets.io: general
clustersecretstores.external-secrets.io: general

# A generator is only read, by the secrets that name it.
'*.generators.external-secrets.io': exists
