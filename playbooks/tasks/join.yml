# What join.yml does on each host that joins.
---
- name: Wait for the container runtime
  untild.untild.wait:
    check: host-runtime
    run_on: host
    timeout: "{{ wait_timeout | default('5m') }}"

- name: See whether the host has joined before
  ansible.builtin.stat:
    path: /etc/kubernetes/kubelet.conf
    get_checksum: false
  register: untild_joined

- name: Run kubeadm, and tell why if it fails
  ansible.builtin.include_tasks: kubeadm-join.yml
  when: not untild_joined.stat.exists and not ansible_check_mode

- name: Read the node's name
  ansible.builtin.shell: grep -sPo -e '--hostname-override=\K[^ "]+' /var/lib/kubelet/kubeadm-flags.env || uname -n
  register: untild_node
  changed_when: false
  check_mode: false

# The kubelet's own credentials may read its Node and its pods. So this has both the cluster's causes and the machine's.
- name: Wait until the node is Ready and can run pods
  untild.untild.wait:
    check: all
    checks:
      - check: node-ready
        name: '{{ untild_node.stdout }}'
      - check: host-node
    run_on: host
    kubeconfig: /etc/kubernetes/kubelet.conf
    timeout: "{{ wait_timeout | default('5m') }}"
  when: untild_joined.stat.exists or not ansible_check_mode
