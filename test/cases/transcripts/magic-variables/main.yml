- hosts: localhost
  gather_facts: false
  roles: [base]
  environment: {ZONE: east}
  tasks:
    - import_role: {name: base}
    - include_role: {name: extra}
    - debug: {msg: "{{ role_names }} {{ role_uuid is defined }}"}
    - {debug: {var: environment}, environment: {TIER: "{{ 1 + 1 }}"}}
    - {debug: {var: environment}, vars: {environment: staging}}
    - debug: {msg: "{{ hostvars | length }} {{ hostvars.localhost.inventory_hostname }} {{ hostvars['localhost'].group_names }}"}
    - debug: {msg: "{{ ansible_python_interpreter == ansible_playbook_python }}"}
