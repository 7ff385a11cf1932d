# Karpenter: kubernetes-sigs/karpenter 226646810
# From pkg/apis/, there and in aws/karpenter-provider-aws 1d927085d.

# Ready leaves out NodeRegistrationHealthy, which is Unknown until a node is launched. The general rule blocks on False.
nodepools.karpenter.sh: general
nodeclaims.karpenter.sh: general
nodeoverlays.karpenter.sh: general
ec2nodeclasses.karpenter.k8s.aws: general
