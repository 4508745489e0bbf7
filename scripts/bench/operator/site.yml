# About 150 tasks in the style of an operator's role: facts, templates, includes, k8s and k8s_info.
- hosts: localhost
  gather_facts: false
  roles: [app]
