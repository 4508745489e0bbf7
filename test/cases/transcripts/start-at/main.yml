- hosts: localhost
  gather_facts: false
  tasks: [debug: msg=no]
- hosts: localhost
  gather_facts: false
  roles: [r]
  tasks: [debug: msg=no, {name: second task, debug: {}}, debug: msg=yes]
