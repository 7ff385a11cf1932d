---
- name: Run join.yml as untild.untild.join
  ansible.builtin.import_playbook: ../join.yml
