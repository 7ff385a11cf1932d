clusterpolicies.kyverno.io: &classic
  new: { is: pending }
  not in the webhook yet: { is: pending, status: { conditions: ['Ready=False:Failed'] } }
  ready: { is: ready, status: { conditions: ['Ready=True:Succeeded'] } }
policies.kyverno.io: *classic

validatingpolicies.policies.kyverno.io: &policy
  new: { is: pending }
  ready:
    {
      is: ready,
      spec: {},
      status: { conditionStatus: { ready: true, conditions: [WebhookConfigured=True, RBACPermissionsGranted=True] } },
    }
  not in the webhook yet:
    {
      is: pending,
      says: webhook does not have it,
      spec: {},
      status: { conditionStatus: &noWebhook { ready: true, conditions: [RBACPermissionsGranted=True] } },
    }
  for the background only:
    { is: ready, spec: { evaluation: { admission: { enabled: false } } }, status: { conditionStatus: *noWebhook } }
  enforced by the API server: { is: ready, spec: {}, status: { generated: true, conditionStatus: *noWebhook } }
  dropped from the webhook:
    is: pending
    spec: {}
    status:
      { conditionStatus: &dropped { ready: false, conditions: [WebhookConfigured=False, RBACPermissionsGranted=True] } }
  dropped from the webhook, and enforced by the API server:
    { is: ready, spec: {}, status: { generated: true, conditionStatus: *dropped } }
  generated before it has any condition: { is: pending, spec: {}, status: { generated: true, conditionStatus: {} } }
  lacks permissions:
    {
      is: pending,
      says: missing permissions,
      status:
        {
          conditionStatus:
            {
              ready: false,
              conditions:
                [
                  WebhookConfigured=True,
                  { type: RBACPermissionsGranted, status: 'False', message: missing permissions },
                ],
            },
        },
    }
mutatingpolicies.policies.kyverno.io: *policy
generatingpolicies.policies.kyverno.io: *policy
imagevalidatingpolicies.policies.kyverno.io: *policy
namespacedvalidatingpolicies.policies.kyverno.io: *policy
namespacedmutatingpolicies.policies.kyverno.io: *policy
namespacedgeneratingpolicies.policies.kyverno.io: *policy
namespacedimagevalidatingpolicies.policies.kyverno.io: *policy

globalcontextentries.kyverno.io:
  never called: { is: pending, spec: &call { apiCall: { urlPath: /version } } }
  called: { is: ready, spec: *call, status: { lastRefreshTime: '2026-01-01T00:00:00Z' } }
  a watched resource: { is: ready, spec: { kubernetesResource: { resource: pods } } }
  ready, in an older version: { is: ready, spec: *call, status: { conditions: [Ready=True] } }
  failing, in an older version:
    is: pending
    says: connection refused
    spec: *call
    status:
      lastRefreshTime: '2026-01-01T00:00:00Z'
      conditions: &failed
        - {
            type: Ready,
            status: 'False',
            reason: Failed,
            message: connection refused,
            lastTransitionTime: '2026-01-02T00:00:00Z',
          }
  failed in an older version, and called since:
    { is: ready, spec: *call, status: { lastRefreshTime: '2026-01-03T00:00:00Z', conditions: *failed } }
