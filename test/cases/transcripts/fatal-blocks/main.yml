- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - block:
        - {fail: {}, when: inventory_hostname == 'a'}
        - debug: msg=skipped
      rescue:
        - debug: msg=rescue
    - block:
        - {fail: {}, when: inventory_hostname == 'b'}
        - debug: msg=skipped
      always:
        - debug: msg=always
    - debug: msg=never
- hosts: all
  gather_facts: false
  tasks: [debug: msg=never]
