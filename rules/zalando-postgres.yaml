# Zalando Postgres Operator: zalando/postgres-operator a7aaad0a
# From pkg/apis/acid.zalan.do/v1, pkg/cluster (cluster.go, sync.go and k8sres.go) and pkg/controller/postgresql.go.

# The status is one word, with no generation. The operator syncs a cluster again after CreateFailed, UpdateFailed and
# SyncFailed, so those only block. It says Running without waiting for the pods that an edit adds, and also when it has
# put off replacing them. A cluster owns its workloads only if the operator has enable_owner_references set.
postgresqls.acid.zalan.do:
  owned_workloads: true
  until:
    cel: self.status.PostgresClusterStatus == "Running"
    says: its status is {.status.PostgresClusterStatus}, not Running

operatorconfigurations.acid.zalan.do: exists
postgresteams.acid.zalan.do: exists
