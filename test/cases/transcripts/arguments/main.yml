- hosts: localhost
  gather_facts: false
  vars: {a: {msg: from dict}, m: debug, conds: ["1 == 1", "2 == 2"]}
  tasks:
    - debug: "{{ a }}"
    - {debug: , args: "{{ a }}"}
    - {debug: msg=own, args: {msg: args}}
    - {debug: 'msg={{ omit }}', module_defaults: {debug: {msg: default}}}
    - action: {module: debug, msg: nested}
    - action: debug msg="it's"
    - action: "{{ m }} msg=templated"
    - debug: msg='a\tb\\n'
    - debug: !unsafe msg={{ raw }}
    - debug: {msg: }
    - debug: {var: a.msg}
    - shell: |
        cat <<EOF
          two  spaces=1
        EOF
        echo a \
          b
      register: r
    - debug: var=r.stdout_lines
    - command: >
        echo one
        "two three" removes=/
      register: r
    - debug: var=r.cmd
    - assert: {that: "{{ conds }}", quiet: true}
    - set_fact: {cacheable: true, c: 1, b: "true"}
    - set_fact: k=yes
    - debug: msg="{{ [ansible_facts.c, b, k] }}"
    - {set_fact: {"bad-name": 1}, ignore_errors: true}
    - {ping: , check_mode: "{{ omit }}", no_log: "{{ false }}"}
    - {command: echo, check_mode: true}
