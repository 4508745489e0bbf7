- hosts: localhost
  gather_facts: false
  tasks:
    - include_role: {name: r}
      vars: {n: "3", d: {k: a}}
    - block:
        - include_role: {name: r}
          vars: {c: z, d: {j: 1}, l: [x]}
      rescue:
        - debug: msg={{ ansible_failed_result.argument_errors | length }}
        - debug: msg={{ ansible_failed_result.argument_errors[0] }}
        - debug: msg={{ ansible_failed_result.argument_spec_data.keys() | list }}
    - include_role: {name: r, rolespec_validate: false}
