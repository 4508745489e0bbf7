- hosts: all
  gather_facts: false
  tasks:
    - {add_host: {name: "{{ item }}", groups: "new, other", colour: red}, loop: [x, y]}
    - add_host: {name: x, groups: new, colour: red}
    - group_by: {key: made here, parents: top}
    - group_by: {key: made here, parents: top}
    - meta: refresh_inventory
    - debug: var=groups
    - {debug: {msg: "{{ inventory_hostname }}"}, delegate_to: "{{ item }}", loop: [x]}
    - {set_fact: {f: 1}, delegate_to: x, delegate_facts: true}
- hosts: new:!y
  gather_facts: false
  tasks:
    - debug: msg="{{ colour }} {{ f }} {{ group_names }}"
