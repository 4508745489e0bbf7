- hosts: all
  gather_facts: false
  vars:
    seen: {}
  roles: [shop]
  tasks:
    - name: A collection's module, by the collections keyword and a redirect
      collections: [acme.tools]
      old_stamp: {text: a}
      register: stamped
    - name: A short name that Ansible redirects
      ini_file: {path: "{{ out }}/{{ inventory_hostname }}.ini", section: s, option: o, value: v, mode: '0600'}
      diff: true
      register: ini
    - community.general.ini_file: {path: "{{ out }}/never.ini", section: s, option: o, value: v}
      check_mode: true
      register: predicted
    - name: A builtin that playshift lacks
      getent: {database: passwd, key: root}
    - json_script: {count: 1.0}
      register: json_result
    - pairs_script: {words: "it's two"}
      register: pairs_result
    - name: The user's module wins over a builtin
      ping:
      register: own_ping
    - ansible.builtin.ping:
      register: builtin_ping
    - copy:
        dest: "{{ out }}/{{ inventory_hostname }}.json"
        content: "{{ report | to_nice_json }}"
      vars:
        report:
          role: "{{ seen }}"
          stamped: "{{ stamped }}"
          ini: "{{ [ini.changed, ini.diff.after, lookup('file', ini.path)] }}"
          predicted: "{{ [predicted.changed, (out ~ '/never.ini') is exists] }}"
          root: "{{ ansible_facts.getent_passwd.root[1] }}"
          programs: "{{ [json_result, pairs_result] }}"
          pings: "{{ [own_ping.ping, builtin_ping.ping] }}"
          own_filter: "{{ ['a/b' | basename, 'a/b' | ansible.builtin.basename] }}"
          collection_filter: "{{ 'a' | acme.tools.twice }}"
          general: "{{ [[1, 1, 2] | community.general.counter, query('community.general.cartesian', [1], [2, 3])] }}"
