---
- name: Run install-gate.yml as untild.untild.install_gate
  ansible.builtin.import_playbook: ../install-gate.yml
