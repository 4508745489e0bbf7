- hosts: all
  gather_facts: false
  tasks:
    - {include_tasks: t.yml, tags: want}
    - include_tasks: {file: t.yml, apply: {tags: want}}
      tags: always
    - {import_tasks: t.yml, tags: want}
    - include_tasks: t.yml
    - block: [include_tasks: "{{ inventory_hostname }}.yml"]
      tags: "{{ ['want'] }}"
    - include_tasks: l.yml
      loop: "{{ [1, 2] if inventory_hostname == 'a' else [2] }}"
      loop_control: {loop_var: outer, index_var: i}
      tags: want
