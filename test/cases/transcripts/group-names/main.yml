- hosts: _st_tier
  gather_facts: false
  tasks:
    - group_by: key=zone-{{ zone }}
    - add_host: {name: beta, groups: crème-brûlée}
    - debug: msg="{{ group_names }} {{ groups | sort }} {{ zone }}"
