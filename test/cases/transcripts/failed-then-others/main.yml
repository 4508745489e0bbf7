- hosts: a
  gather_facts: false
  tasks: [fail: ]
- hosts: b
  gather_facts: false
  tasks: [debug: msg=b]
