# A gate for `untild wait all --stdin`.
timeout: 0
title: the shop
checks:
  - { check: ready, namespace: stored, objects: [ingress/shop, gizmo/running], ignore: ingress/shop }
  - { check: job, namespace: stored, name: migrate }
  - check: any
    checks:
      - { check: rollout, kind: deploy, namespace: stored, name: web }
      - check: ready
        namespace: stored
        objects:
          - { apiVersion: stored.example.com/v1, kind: Gizmo, metadata: { name: paused } }
        rules: { Gizmo: exists }
