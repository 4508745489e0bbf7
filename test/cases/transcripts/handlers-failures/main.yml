- hosts: all
  gather_facts: false
  tasks:
    - block:
        - {debug: {msg: go}, changed_when: true, notify: [bad, next]}
        - meta: flush_handlers
        - debug: msg=survived
      rescue:
        - debug: msg=rescued
      always:
        - debug: msg=always
    - {debug: {msg: again}, changed_when: true, notify: next}
  post_tasks:
    - debug: msg=post
  handlers:
    - {name: bad, fail: {}, when: inventory_hostname == 'a'}
    - {name: next, debug: {msg: next}}
