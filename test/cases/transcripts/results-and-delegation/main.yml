- hosts: a
  gather_facts: false
  tasks:
    - {fail: {msg: boo}, register: r, ignore_errors: true}
    - debug: {var: r.exception}
    - {debug: {msg: "{{ nope }}"}, register: r, loop: [1], ignore_errors: true, when: false}
    - debug: {var: r.msg}
    - {set_fact: {z: 1}, register: r, loop: [1], loop_control: {label: "{{ nope }}"}, ignore_errors: true}
    - debug: {var: r.failed}
    - block:
        - {name: "n{{ 1 }}", fail: {msg: "{{ 1 }}"}, when: true, tags: x, register: q, delay: 2}
      rescue:
        - debug:
            msg: "{{ ['name', 'action', 'args', 'when', 'tags', 'register', 'loop', 'become'] | map('extract', ansible_failed_task) | list | to_json }}"
    - debug:
        msg: "{{ ansible_host }} {{ ansible_delegated_vars.c.colour }} {{ ansible_delegated_vars.c.inventory_hostname }}"
      delegate_to: c
      when: ansible_delegated_vars.c.colour == 'red'
    - {debug: {var: ansible_facts}, vars: {ansible_facts: {leaked: true}}}
    - debug: {msg: "{{ leaked is defined }}"}
    - {local_action: {module: debug, args: "msg=text"}}
    - {debug: , args: "{{ {'msg': omit} }}", module_defaults: {debug: {msg: default}}}
    - {add_host: no pairs here, ignore_errors: true}
    - add_host: {name: late}
    - debug: {msg: "{{ groups.all }} {{ ansible_play_hosts_all }} {{ ansible_group_priority is defined }}"}
    - {debug: {var: v}, vars: {v: {known: 1, unknown: "{{ nope }}"}}}
    - include_tasks: dash.yml
    - include_tasks: comments.yml
    - import_tasks: comments.yml
    - {include_role: {name: listener}}
    - {debug: {msg: notify}, changed_when: true, notify: "listener : topic"}
- import_playbook: second.yml
