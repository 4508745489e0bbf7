- hosts: localhost
  gather_facts: false
  roles: [{role: a, when: false}, a, b, a, twice, twice, {role: b, tags: x}]
  tasks:
    - include_role: {name: a}
    - include_role: {name: a, allow_duplicates: false}
    - import_role: {name: b}
    - import_role: {name: b}
      vars: {v: 1}
    - debug: msg={{ v | default('unset') }}
    - include_role: {name: ends, public: true}
      vars: {w: 2}
    - debug: msg={{ w | default('unset') }}
    - {debug: {msg: n}, changed_when: true, notify: "ends : h"}
