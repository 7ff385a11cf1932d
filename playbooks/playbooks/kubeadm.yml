---
- name: Run kubeadm.yml as untild.untild.kubeadm
  ansible.builtin.import_playbook: ../kubeadm.yml
