# What the operator runs, for ansible-playbook.
- hosts: localhost
  gather_facts: false
  roles: [tenant]
