- hosts: all
  gather_facts: false
  max_fail_percentage: 25
  tasks:
    - {fail: {}, when: inventory_hostname == 'a'}
    - debug: msg={{ ansible_play_hosts }}
    - {fail: {}, when: inventory_hostname == 'b'}
    - debug: msg=never
- hosts: all
  gather_facts: false
  tasks: [debug: msg=never]
