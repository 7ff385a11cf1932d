---
- name: Run with-roles.yml as untild.untild.with_roles
  ansible.builtin.import_playbook: ../with-roles.yml
