all:
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    unset_here: "{{ nowhere }}"
    locked: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      3030
  hosts:
    one: {door: "{{ 40 + 1 }}"}
    two: {door: 42}
