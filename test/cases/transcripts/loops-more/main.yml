- hosts: localhost
  gather_facts: false
  vars: {d: {a: 1}, empty: []}
  tasks:
    - {debug: {msg: "{{ item }}"}, loop: "{{ nope }}", when: nope is defined}
    - {debug: {msg: "{{ item }}"}, loop: "{{ nope }}", ignore_errors: true}
    - {debug: {msg: "{{ item }}"}, loop: "{{ range(2) | list }}"}
    - {debug: {msg: "{{ item }}"}, with_items: "{{ d }}"}
    - {debug: {msg: "{{ item }}"}, with_items: "{{ d.keys() }}"}
    - {debug: {msg: "{{ item }}"}, with_dict: "{{ d }}"}
    - {debug: {msg: "{{ item }}"}, loop: [1, "{{ omit }}", null]}
    - {debug: {var: item}, loop: [1]}
    - {debug: {msg: "{{ item }}"}, with_first_found: [{files: ["{{ nope }}.yml", none.yml], skip: true}]}
    - {debug: {msg: "{{ r | default({}) | length > 0 }}"}, loop: [1, 2], register: r}
    - {set_fact: {kept: "{{ item }}"}, loop: [1, 2], failed_when: item == 2, ignore_errors: true}
    - debug: msg={{ kept | default('unset') }}
    - {debug: {msg: "{{ v }}"}, vars: {v: "v{{ item }}"}, loop: [1], name: "name {{ d.a }}"}
    - {command: "echo {{ item }}", loop: [a], register: c, changed_when: c.stdout == 'b'}
    - debug: msg="{{ c.results[0].invocation.module_args._raw_params }} {{ c.keys() | sort }}"
    - {debug: {msg: x}, loop: [1], when: false}
    - {fail: {}, loop: [1, 2], ignore_errors: "{{ item == 2 }}"}
