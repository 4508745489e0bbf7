- hosts: localhost
  gather_facts: false
  ignore_errors: true
  tasks:
    - {script: nothing.yml, check_mode: true, register: scripted}
    - {fetch: {src: nothing.yml, dest: fetched}, check_mode: true, register: fetched}
    - {uri: {url: "http://127.0.0.1:1"}, check_mode: true, register: requested}
    - {unarchive: {src: nothing.yml, dest: ., creates: main.yml}, register: unpacked}
    - {pause: {seconds: 1}, register: paused}
    - {include_tasks: nothing.yml, register: included}
    - {include_vars: "{{ not_a_dict }}", vars: {not_a_dict: "{{ playbook_dir }}/main.yml"}, register: loaded}
    - {debug: {msg: kept}, failed_when: absent, register: judged}
    - debug: {msg: "{{ lookup('vars', item).keys() | reject('eq', 'exception') | sort | join(' ') }}"}
      loop: [scripted, fetched, requested, unpacked, paused, included, loaded, judged]
    - debug: {msg: "{{ included.include }} {{ judged.msg }}"}
    - {debug: {var: item}, with_items: "{{ none }}"}
    - shell: |
        creates=absent
        echo one \
          two \
        three
      register: joined
    - debug: {var: joined.cmd}
