- hosts: a
  gather_subset: ['!all', '!min', env]
  environment: {PATH: "{{ ansible_env.PATH }}:/more", FIXED: given}
  tasks:
    - debug: {msg: "{{ ansible_facts.env.FIXED }} {{ '/more' in ansible_facts.env.PATH }}"}
    - {stat: {path: /}, loop: [1], register: r}
    - debug: {msg: "{{ r.results[0].invocation.module_args.checksum_algorithm }}"}
    - {command: /bin/false, register: r, failed_when: false}
    - debug: {var: r.failed_when_suppressed_exception}
