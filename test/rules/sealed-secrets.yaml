sealedsecrets.bitnami.com:
  new: { is: pending }
  unsealed: { is: ready, status: &synced { observedGeneration: 1, conditions: [Synced=True] } }
  edited a moment ago: { is: pending, generation: 2, status: *synced }
  sealed for another cluster:
    {
      is: pending,
      says: no key could decrypt,
      status:
        {
          observedGeneration: 1,
          conditions: [{ type: Synced, status: 'False', message: no key could decrypt secret }],
        },
    }
