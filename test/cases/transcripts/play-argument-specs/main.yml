- name: deploy
  hosts: localhost
  gather_facts: false
  validate_argspec: true
  vars: {replicas: 2}
  tasks:
    - include_role: {name: plain}
    - block:
        - validate_argument_spec:
            argument_spec:
              count: {type: int, required: true}
              note: {type: int}
              size: {type: bytes}
              zones: {type: list, choices: [east, west]}
              tls: {type: dict, options: {key: {}, cert: {}}, required_by: {key: cert}}
            provided_arguments: {count: null, note: null, size: big, zones: [east, up, down], tls: {key: k}}
      rescue:
        - debug: {msg: "{{ ansible_failed_result.argument_errors | map('regex_replace', '(convert to [a-z]+):.*', '\\1') }}"}
- hosts: localhost
  gather_facts: false
  validate_argspec: deploy
  tasks:
    - debug: {msg: never}
