# Waits for an install or an upgrade of OpenShift 4 to end, as the installer would, and for the workers too.
# It changes nothing, and needs the collection untild.untild.
#
#   ansible-playbook untild.untild.openshift -e release=4.16.8
#
# release       required: the version being installed
# settle_for    how long the operators must stay settled; default: 30s
# wait_timeout  for each wait; default: 2h
# has_console   false for a cluster without the Console capability; default: true
#
# The wait for the pools reads MachineConfigs, which deploy/rbac.yaml does not allow: they hold the pull secret.
---
- name: Wait for OpenShift
  hosts: localhost
  gather_facts: false
  connection: local
  vars:
    patience: "{{ wait_timeout | default('2h') }}"
  tasks:
    - name: Wait until the release is complete and not failing
      untild.untild.wait:
        check: cluster-version
        version: '{{ release }}'
        timeout: '{{ patience }}'

    - name: Wait until the pools are at the release
      untild.untild.wait:
        check: machine-config-pool
        version: '{{ release }}'
        timeout: '{{ patience }}'

    # After the pools, since each worker that reboots unsettles some operators.
    - name: Wait until the operators are stable
      untild.untild.wait:
        check: cluster-operators
        version: '{{ release }}'
        stable_for: "{{ settle_for | default('30s') }}"
        timeout: '{{ patience }}'

    - name: Wait for the console's route
      untild.untild.wait:
        check: ready
        namespace: openshift-console
        objects: routes.route.openshift.io/console
        timeout: '{{ patience }}'
      when: has_console | default(true) | bool
