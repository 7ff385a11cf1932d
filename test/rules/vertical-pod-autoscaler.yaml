verticalpodautoscalers.autoscaling.k8s.io:
  new: { is: pending, spec: &web { targetRef: { kind: Deployment, name: web } } }
  no metrics yet:
    {
      is: pending,
      says: no recommendation for Deployment web,
      spec: *web,
      status: { conditions: [RecommendationProvided=False] },
    }
  recommending:
    { is: ready, spec: *web, status: &up { observedGeneration: 1, conditions: [RecommendationProvided=True] } }
  recommending before 1.7: { is: ready, spec: *web, status: { conditions: [RecommendationProvided=True] } }
  edited a moment ago: { is: pending, says: StaleStatus, generation: 2, spec: *web, status: *up }
  its target was scaled to zero:
    { is: ready, spec: *web, status: { conditions: [NoPodsMatched=True, RecommendationProvided=True] } }
  its target never had a pod:
    {
      is: pending,
      says: no pods match,
      spec: *web,
      status:
        &idle {
          conditions: [NoPodsMatched=True, { type: RecommendationProvided, status: 'False', message: no pods match }],
        },
    }
  its CronJob has not run yet: { is: ready, spec: &cron { targetRef: { kind: CronJob, name: report } }, status: *idle }
  its CronJob is missing:
    {
      is: pending,
      says: report not found,
      spec: *cron,
      status:
        {
          conditions:
            [
              { type: ConfigUnsupported, status: 'True', message: report not found },
              NoPodsMatched=True,
              RecommendationProvided=False,
            ],
        },
    }
  its target is gone:
    { is: pending, spec: *web, status: { conditions: [ConfigUnsupported=True, RecommendationProvided=True] } }
  every container is off:
    {
      is: ready,
      spec: { <<: *web, resourcePolicy: { containerPolicies: [&off { containerName: '*', mode: 'Off' }] } },
      status: &none { conditions: [RecommendationProvided=False] },
    }
  all but one container are off:
    {
      is: pending,
      spec: { <<: *web, resourcePolicy: { containerPolicies: [*off, { containerName: app }] } },
      status: *none,
    }
