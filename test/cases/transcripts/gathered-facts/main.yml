- name: A file's name may be unknown before there are facts
  hosts: localhost
  gather_facts: false
  vars_files: ["{{ later }}.yml"]
  tasks:
    - setup: {gather_subset: ["!all", "!min"]}
      when: false
- name: A setup task is no gathering
  hosts: localhost
  gather_facts: false
  tasks:
    - setup: {gather_subset: ["!all", "!min"]}
- {name: First, hosts: localhost, gather_subset: ["!all", "!min"]}
- name: Second
  hosts: localhost
  tasks:
    - debug: msg="{{ ansible_facts._ansible_facts_gathered }} {{ _ansible_facts_gathered is defined }}"
    - meta: clear_facts
- name: A file's name must be known once there are facts
  hosts: localhost
  gather_subset: ["!all", "!min"]
  vars_files: ["{{ later }}.yml"]
  tasks:
    - debug:
