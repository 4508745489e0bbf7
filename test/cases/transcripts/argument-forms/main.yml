- hosts: all
  gather_facts: false
  ignore_errors: true
  vars: {verb: add_host}
  tasks:
    - {name: once for all, action: "{{ verb }} name=extra"}
- hosts: a
  gather_facts: false
  ignore_errors: true
  vars:
    more: {msg: from a dict}
    names: ["{{ unset }}.yml", main.yml]
  tasks:
    - action: {module: debug, args: "{{ more }}"}
    - action: {module: "debug {{ more }} verbosity=0"}
    - {debug: "stray {{ more }}", register: stray, ignore_errors: true}
    - {debug: "{{ [more] }}", register: listed}
    - {ping: , timeout: -5, register: timed}
    - {set_fact: {x: 1}, async: 9, poll: 0, register: job}
    - {copy: {content: x, dest: ./x}, async: 9, register: copied}
    - assert:
        that:
          - "'does not support raw params' in stray.msg"
          - "\"must resolve to a 'dict'\" in listed.msg"
          - "'Timeout -5 is invalid' in timed.msg"
          - "'does not support async' in job.msg"
          - "'does not support async' in copied.msg"
    - {debug: {msg: "{{ item | basename }}"}, with_first_found: [{files: "{{ names }}"}]}
    - {set_stats: {data: {n: 1}, aggregate: perhaps}, register: r}
    - debug: var=r.ansible_stats.aggregate
    - {lab.tools.mirror: {tilt: 3}, module_defaults: {lab.tools.glass: {side: right}}, register: r}
    - debug: var=r.seen
    - {name: a host to skip on, debug: , loop: "{{ unset }}", when: unset is defined, delegate_to: localhost}
    - {uri: {url: "file:///dev/null", password: hush-hush, creates: /}, loop: [1], register: r}
    - debug: msg="{{ r.results[0].invocation.module_args.url_password }}"
