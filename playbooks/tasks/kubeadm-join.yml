# Runs kubeadm join with a token of its own. The token and the key go by stdin, so no process list has them.
---
- name: Join with kubeadm
  vars:
    control_planes: '{{ groups.control_planes | default([]) + groups.masters | default([]) }}'
    inviter: '{{ kubeadm_host | default((control_planes + groups.all)[0]) }}'
    admin_conf: --kubeconfig=/etc/kubernetes/admin.conf
    words: '{{ invitation.stdout.split() }}'
    discovery:
      bootstrapToken:
        apiServerEndpoint: '{{ words[2] }}'
        token: "{{ words[words.index('--token') + 1] }}"
        caCertHashes: "{{ words | select('match', 'sha256:') | list }}"
  block:
    - name: Make a token
      ansible.builtin.command:
        argv: [kubeadm, token, create, '{{ admin_conf }}', --print-join-command, --ttl=2h]
      register: invitation
      changed_when: true
      failed_when: false
      no_log: true
      delegate_to: '{{ inviter }}'

    - name: Read the cluster's configuration
      ansible.builtin.command:
        argv:
          - kubectl
          - '{{ admin_conf }}'
          - get
          - configmap/kubeadm-config
          - --namespace=kube-system
          - --output=jsonpath={.data.ClusterConfiguration}
      register: cluster_configuration
      changed_when: false
      when: untild_is_control_plane
      delegate_to: '{{ inviter }}'

    - name: Share the control plane's certificates
      ansible.builtin.command:
        argv: [kubeadm, init, phase, upload-certs, '{{ admin_conf }}', --upload-certs, --config=/dev/stdin]
        stdin: '{{ cluster_configuration.stdout }}'
      register: upload
      changed_when: true
      failed_when: false
      no_log: true
      when: untild_is_control_plane
      delegate_to: '{{ inviter }}'

    # no_log hides the errors of those tasks too.
    - name: Stop if the cluster gave no token or no certificates
      ansible.builtin.fail:
        msg: 'kubeadm failed on {{ inviter }}: {{ failed.stderr or failed.msg }}'
      vars:
        failed: '{{ invitation if invitation.rc != 0 else upload }}'
      when: failed.rc | default(0) != 0

    - name: Run kubeadm join
      ansible.builtin.command:
        argv: [kubeadm, join, --config=/dev/stdin]
        stdin: '{{ configuration | combine(role, join_configuration | default({}), recursive=true) | to_json }}'
      vars:
        configuration:
          apiVersion: kubeadm.k8s.io/v1beta4
          kind: JoinConfiguration
          discovery: '{{ discovery }}'
        role: "{{ {'controlPlane': {'certificateKey': upload.stdout_lines[-1]}} if untild_is_control_plane else {} }}"
      register: join
      changed_when: true
      failed_when: false
      no_log: true

    # The part before the dot is no secret. If the cluster is down by now, the token ends by itself.
    - name: Delete the token
      ansible.builtin.command:
        argv: [kubeadm, token, delete, '{{ admin_conf }}', "{{ discovery.bootstrapToken.token.split('.')[0] }}"]
      register: deletion
      changed_when: deletion.rc == 0
      failed_when: false
      delegate_to: '{{ inviter }}'

    - name: Ask the machine why
      untild.untild.wait:
        check: host-node
        run_on: host
        timeout: 5s
      register: machine
      failed_when: false
      when: join.rc != 0

    # Until kubeadm has started the kubelet, its own error is the cause. After that it can only say that it timed out.
    - name: Fail with the cause
      ansible.builtin.fail:
        msg: "{{ ([of_untild, of_kubeadm, advice] if began | bool else [of_kubeadm, of_untild]) | join(' | ') }}"
      vars:
        began: "{{ 'Starting the kubelet' in join.stdout and not machine.reply.ok | default(false) }}"
        errors: "{{ join.stderr_lines | select('search', '^error|\\[ERROR') | map('trim') | join(' ') }}"
        of_kubeadm: 'kubeadm: {{ (errors or join.stderr or join.msg) | regex_replace("^error[a-z: ]* phase ", "") | truncate(400) }}'
        of_untild: 'untild: {{ machine.msg }}'
        advice: Mend that, and run kubeadm reset on this host before you join it again.
      when: join.rc != 0
