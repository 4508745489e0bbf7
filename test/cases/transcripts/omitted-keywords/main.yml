- hosts: localhost
  gather_facts: false
  ignore_errors: true
  check_mode: true
  tasks:
    - {fail: {}, ignore_errors: "{{ omit }}"}
    - {command: "true", check_mode: "{{ dry | default(omit) }}"}
    - {command: "true", check_mode: false, environment: "{{ proxy | default('') }}"}
