- hosts: localhost
  gather_facts: false
  tasks:
    - {name: first, debug: {}}
    - {name: second, debug: {}}
    - {name: third, debug: {}}
