- hosts: localhost
  gather_facts: false
  tasks:
    - {command: "false", retries: 2, delay: 0, register: r, ignore_errors: true}
    - debug: msg={{ r.attempts }}
    - {command: "true", until: r.attempts == 2, delay: 0, register: r}
    - {command: "true", until: false, retries: 0, register: r, ignore_errors: true}
    - debug: msg={{ r.attempts | default('none') }}
    - {command: "true", until: nope, changed_when: false, register: r, ignore_errors: true, delay: 0}
    - {command: "true", failed_when: nope, register: r, ignore_errors: true}
    - debug: msg="{{ r.rc | default('no rc') }} {{ r.changed }}"
    - {command: "true", changed_when: nope, register: r, ignore_errors: true}
    - debug: msg="{{ r.rc | default('no rc') }} {{ r.changed }}"
    - {command: sleep 5, timeout: 1, register: r, ignore_errors: true}
    - debug: msg={{ r.timedout.period }}
