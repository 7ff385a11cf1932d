---
# Starts untild, waits for the API server and the nodes, and stops it again.
#   ansible-playbook playbooks/with-roles.yml -e node_count=3
- name: Wait for a cluster with an untild of the play's own
  hosts: localhost
  gather_facts: false
  vars:
    node_count: 1
    wait_seconds: 600
  tasks:
    - name: Wait for the cluster
      block:
        - name: Start untild
          ansible.builtin.include_role:
            name: untild_service

        - name: Wait for the API server
          ansible.builtin.include_role:
            name: untild_wait
          vars:
            untild_wait_check: api-ready
            untild_wait_timeout: '{{ wait_seconds }}'

        - name: Wait for the nodes
          ansible.builtin.include_role:
            name: untild_wait
          vars:
            untild_wait_check: node-ready
            untild_wait_params:
              min_count: '{{ node_count }}'
            untild_wait_timeout: '{{ wait_seconds }}'

        - name: Show the outcome
          ansible.builtin.debug:
            msg: '{{ untild_wait_reply.msg }}'
      always:
        - name: Stop untild
          ansible.builtin.include_role:
            name: untild_service
          vars:
            untild_service_state: stopped
