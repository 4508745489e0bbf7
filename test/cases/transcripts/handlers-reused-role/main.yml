- hosts: localhost
  gather_facts: false
  roles:
    - {role: service, unit: web}
    - {role: service, unit: queue}
- hosts: localhost
  gather_facts: false
  tasks:
    - {include_role: {name: service}, vars: {unit: web}}
    - {include_role: {name: service}, vars: {unit: queue}}
    - {include_role: {name: service}, vars: {unit: queue}}
    - set_fact: "{{ item }}_port={{ item | length }}"
      loop: [web]
    - debug: {var: web_port}
