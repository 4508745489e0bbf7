- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - {include_tasks: absent.yml, when: inventory_hostname == 'left'}
    - debug: {msg: never}
