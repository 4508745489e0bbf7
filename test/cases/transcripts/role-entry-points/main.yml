- hosts: localhost
  gather_facts: false
  tasks:
    - {name: a folder that the role lacks is passed over, include_role: {name: plain, vars_from: any, handlers_from: any}}
    - {name: by its whole path, include_role: {name: plain, tasks_from: "{{ playbook_dir }}/roles/plain/tasks/main.yml"}}
    - block: [{name: a file that it lacks ends the run, include_role: {name: plain, tasks_from: absent}}]
      rescue: [{debug: {msg: rescued}}]
