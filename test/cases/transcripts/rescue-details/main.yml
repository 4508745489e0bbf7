- hosts: all
  gather_facts: false
  force_handlers: true
  vars_prompt: [{name: asked, default: fallback}]
  tasks:
    - {debug: {msg: "{{ asked }}"}, changed_when: true, notify: h}
    - block:
        - {name: "boom {{ 1 }}", fail: {msg: m}, when: inventory_hostname == 'a'}
        - debug: msg=on
      rescue:
        - debug: msg="{{ ansible_failed_task.name }} {{ ansible_failed_task.action }} {{ ansible_play_hosts }}"
        - fail:
      always:
        - debug: msg={{ ansible_play_hosts }}
    - debug: msg={{ ansible_play_hosts }}
  handlers: [{name: h, debug: {msg: forced}}]
