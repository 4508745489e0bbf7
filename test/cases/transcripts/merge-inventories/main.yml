- hosts: a
  gather_facts: false
  tasks:
    - include_role: {name: r}
    - debug: {msg: "{{ own }} {{ shared }} {{ exposed is defined }} {{ ansible_run_tags == ['all'] }}"}
