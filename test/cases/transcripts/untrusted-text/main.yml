- hosts: localhost
  gather_facts: false
  ignore_errors: true
  vars: {colour: teal, chosen: colour, checks: [colour is string]}
  tasks:
    - {shell: 'echo "6 * $((3 + 4)) == 42"; echo colo"u"r | sed s/$/.title/', register: said}
    - {set_fact: {given: {that: "{{ said.stdout_lines[0] }}"}}}
    - {name: a result as arguments, assert: "{{ given }}", register: a}
    - {name: a result among conditions, assert: {that: "{{ checks + said.stdout_lines[:1] }}"}, register: b}
    - {name: a result as a variable, debug: {var: "{{ said.stdout_lines[1] }}"}, register: c}
    - {name: an unsafe condition, debug: , when: !unsafe 2 > 1, register: d}
    - {name: an unsafe variable, debug: {var: !unsafe playbook_dir}, register: e}
    - debug: msg="{{ [a, b, c, d, e] | map(attribute='msg') | map('regex_search', 'untrusted template') }}"
    - {assert: {that: "{{ checks }}"}}
    - {debug: {var: "{{ chosen }}"}}
    - {debug: {var: "{{ item }}"}, loop: "{{ query('varnames', '^chos') }}"}
    - {assert: that="colour == 'teal'"}
