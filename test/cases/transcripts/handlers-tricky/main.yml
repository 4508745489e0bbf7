- hosts: all
  gather_facts: false
  vars: {which: dyn}
  tasks:
    - {debug: {msg: go}, changed_when: true, notify: [late, "{{ which }} handler", dup, topic, inc, imp task]}
    - {debug: {msg: "{{ item }}"}, changed_when: item == 'x', loop: [x, y], notify: "on {{ item }}"}
    - block:
        - {debug: {msg: blk}, changed_when: inventory_hostname == 'a'}
      notify: in block
    - meta: flush_handlers
    - debug: msg=after
  handlers:
    - {name: early, debug: {msg: early}}
    - {name: late, debug: {msg: late}, changed_when: true, notify: early}
    - {name: "{{ which }} handler", debug: {msg: dyn}}
    - {name: dup, debug: {msg: first}}
    - {name: dup, debug: {msg: second}}
    - {name: same, listen: topic, debug: {msg: one}}
    - {name: same, listen: topic, debug: {msg: two}}
    - {name: inc, include_tasks: inc.yml}
    - import_tasks: imp.yml
    - {name: on x, debug: {msg: x}}
    - {name: on y, debug: {msg: y}}
    - block:
        - {name: in block, debug: {msg: blocky}}
