- hosts: localhost
  gather_facts: false
  tasks:
    - {debug: {msg: unchanged}, notify: nobody}
    - {debug: {msg: go}, changed_when: true, notify: nobody}
    - debug: msg=never
