# A --rules file with each form of key, and each part of a rule.
Ingress: exists
gizmos.stored.example.com:
  for: jsonpath={.status.phase}=Running
  unless: [condition=Degraded, 'jsonpath={.spec.paused}=true']
  fail_when: self.status.phase == "Failed"
  message: '{.status.message}'
gizmo/by-name: condition=Up
gizmo/general: general
gizmo/optional: &optional
  exists_when: self.spec.optional
  until: self.status.count > 1
gizmo/required: *optional
gizmo/unseen: { observed_generation: '{.status.seen}', for: [create] }
gizmo/owner: { owned_workloads: true }
'*.stored.example.com':
  unless: condition=Up=False
