# Makes a cluster's first control-plane node with kubeadm, and waits until it can run workloads.
# The host needs kubeadm, kubectl, the kubelet and a container runtime. The controller needs the collection.
#
#   ansible-playbook -i cp-1, untild.untild.kubeadm -e kubeadm_config=/root/kubeadm.yaml -e network_manifest=/root/cni.yaml
#
# kubeadm_config    required: kubeadm's configuration, on the host
# network_manifest  required: the network plugin's manifest, on the host or at a URL
# kubeadm_host      default: the first host of the inventory
# wait_timeout      for each wait; default: 5m
---
- name: Make a control plane with kubeadm
  hosts: "{{ kubeadm_host | default('all[0]') }}"
  gather_facts: false
  become: true
  vars:
    untild_run_on: host
    admin_conf: /etc/kubernetes/admin.conf
    patience: "{{ wait_timeout | default('5m') }}"
  tasks:
    - name: Run kubeadm, and tell why if it fails
      block:
        - name: Run kubeadm init
          ansible.builtin.command:
            argv: [kubeadm, init, --skip-token-print, --config, '{{ kubeadm_config }}']
            creates: '{{ admin_conf }}'
          register: init
      rescue:
        # Until kubeadm has written the manifests, its own error says it all.
        - name: Tell why the control plane is not up
          untild.untild.wait:
            check: host-static-pods
            stable_for: 5s
            timeout: 6s
          when: "'[control-plane]' in init.stdout | default('')"

        - name: Fail as kubeadm did
          ansible.builtin.fail:
            msg: '{{ init.stderr | default(init.msg) }}'

    - name: List the images of this version
      ansible.builtin.command:
        argv: [kubeadm, config, images, list, --config, '{{ kubeadm_config }}']
      register: images
      changed_when: false
      check_mode: false

    # The image is what shows an upgrade. A restart does not: the scheduler also exits when etcd is upgraded.
    - name: Wait for the control plane
      untild.untild.wait:
        check: static-pod
        name: "{{ item | basename | regex_replace(':.*', '') }}"
        namespace: kube-system
        image: '{{ item }}'
        node_selector: node-role.kubernetes.io/control-plane
        min_count: 1
        kubeconfig: '{{ admin_conf }}'
        timeout: '{{ patience }}'
      loop: "{{ images.stdout_lines | select('search', '/kube-(apiserver|controller-manager|scheduler):') }}"

    - name: Apply the network plugin
      ansible.builtin.command:
        argv: [kubectl, --kubeconfig, '{{ admin_conf }}', apply, --output=json, --filename, '{{ network_manifest }}']
      register: network
      changed_when: true

    - name: Wait for the network plugin
      untild.untild.wait:
        check: ready
        objects: '{{ network.stdout }}'
        kubeconfig: '{{ admin_conf }}'
        timeout: '{{ patience }}'

    - name: Wait for the node
      untild.untild.wait:
        check: node-ready
        selector: node-role.kubernetes.io/control-plane
        min_count: 1
        kubeconfig: '{{ admin_conf }}'
        timeout: '{{ patience }}'

    - name: Wait for DNS
      untild.untild.wait:
        check: rollout
        kind: deployment
        name: coredns
        namespace: kube-system
        kubeconfig: '{{ admin_conf }}'
        timeout: '{{ patience }}'
