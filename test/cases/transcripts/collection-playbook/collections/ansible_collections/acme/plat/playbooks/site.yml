- hosts: localhost
  gather_facts: false
  collections: [some.other]
  module_defaults:
    group/acme.plat.all_of_it: {word: default}
  roles: [hello]
  tasks:
    - {say: , register: said}
    - debug: {var: said.word}
    - include_role: {name: other}
