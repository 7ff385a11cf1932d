---
namespace: untild
name: untild
version: 0.3.0
description: Wait until a Kubernetes or OpenShift cluster is ready, and be told why when it is not
readme: README.md
repository: ''
authors:
  - The untild project
tags: [cloud, infrastructure, kubernetes, openshift]
build_ignore: [incidents]
