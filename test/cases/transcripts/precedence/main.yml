- hosts: web
  gather_facts: false
  vars: {p1: play, p2: play, p3: play, extra: play, os: one}
  vars_files: [vf.yml, ["missing.yml", "{{ os }}.yml"]]
  roles:
    - {role: r, param: param, vars: {entry: entry, p3: entry}}
  tasks:
    - debug: msg="{{ [g1, g2, g3, g4, h1, h2, p1, p2, p3, extra, d, dep_d, rv, dep_v, entry | default('-'), param | default('-'), fromfile, filed] }}"
    - debug: msg="{{ [group_names, groups, inventory_hostname_short, inventory_dir | basename, ansible_port, ansible_role_names | sort, ansible_dependent_role_names] }}"
    - debug: msg="{{ [hostvars[inventory_hostname].p1 | default('-'), hostvars[inventory_hostname].extra, hostvars.db1.tpl, vars.p1, 'db1' in hostvars, hostvars.nope is defined, hostvars | length] }}"
    - debug: msg="{{ [hostvars.db1.n, hostvars.db1.t, hostvars.db1.u, hostvars.db1.o, hostvars.db1.q, hostvars.db1.f, hostvars.db1.spaced, hostvars.db1.l] }}"
