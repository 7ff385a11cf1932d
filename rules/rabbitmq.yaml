# RabbitMQ: rabbitmq/cluster-operator 06cda8e8
# From internal/status and the controller, and the controllers of rabbitmq/messaging-topology-operator e736e2d.

# NoWarnings is left out: it is False for as little as a memory request that differs from the limit.
rabbitmqclusters.rabbitmq.com:
  observed_generation: '{.status.observedGeneration}'
  unless: [condition=ReconcileSuccess=False]
  for: [condition=AllReplicasReady, condition=ClusterAvailable, condition=ReconcileSuccess]

bindings.rabbitmq.com: general
exchanges.rabbitmq.com: general
federations.rabbitmq.com: general
operatorpolicies.rabbitmq.com: general
permissions.rabbitmq.com: general
policies.rabbitmq.com: general
queues.rabbitmq.com: general
schemareplications.rabbitmq.com: general
shovels.rabbitmq.com: general
superstreams.rabbitmq.com: general
topicpermissions.rabbitmq.com: general
users.rabbitmq.com: general
vhosts.rabbitmq.com: general
