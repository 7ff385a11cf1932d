# Karpenter: kubernetes-sigs/karpenter 226646810
# From pkg/apis/, there and in aws/karpenter-provider-aws 1d927085d.

# Ready leaves out NodeRegistrationHealthy, which is Unknown until a node is launched. The general rule blocks on False.
# Ready also leaves out the nodes of a pool that has a fixed number, and status.nodes counts those that are starting.
nodepools.karpenter.sh:
  unless:
    - cel: self.status.nodes != self.spec.replicas
      says: it has {.status.nodes} nodes, and wants {.spec.replicas}
  owned:
    - { kind: nodeclaims.karpenter.sh, when: has(self.spec.replicas), optional: true }

nodeclaims.karpenter.sh: general
nodeoverlays.karpenter.sh: general
ec2nodeclasses.karpenter.k8s.aws: general
