---
- name: Run openshift.yml as untild.untild.openshift
  ansible.builtin.import_playbook: ../openshift.yml
