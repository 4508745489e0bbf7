- name: Named
  hosts: [localhost, other]
  tags: top
  roles: [{role: r, tags: rt}]
  tasks:
    - {debug: , tags: "no"}
    - {block: [{name: inner, ping: }], rescue: [ping: ], always: [{name: last, ping: }]}
    - include_tasks: x.yml
    - meta: noop
