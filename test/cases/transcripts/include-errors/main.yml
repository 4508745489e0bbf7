- hosts: localhost
  gather_facts: false
  tasks:
    - block:
        - include_tasks: "{{ nope }}"
      rescue: [debug: msg=one]
    - {include_tasks: empty.yml}
    - {include_tasks: f.yml, ignore_errors: true, when: true}
    - debug: msg=never
