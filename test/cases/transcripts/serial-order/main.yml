- hosts: all
  gather_facts: false
  serial: [1, 50%]
  order: reverse_sorted
  tasks:
    - {debug: {msg: "{{ ansible_play_batch }} {{ ansible_play_hosts }}"}, run_once: true}
    - {fail: {}, when: inventory_hostname == 'c'}
    - {meta: end_batch, when: inventory_hostname == 'e'}
    - debug: msg=tail
- hosts: all[0:2]
  gather_facts: false
  tasks:
    - debug: msg={{ ansible_play_hosts_all }}
    - meta: clear_host_errors
    - debug: msg=after
- hosts: "~[cd]"
  gather_facts: false
  tasks:
    - {fail: {}, run_once: true}
    - debug: msg=never
- hosts: all
  gather_facts: false
  tasks: [debug: msg=last]
