- hosts: localhost
  gather_facts: false
  vars: {ansible_async_dir: "{{ playbook_dir }}/jobs"}
  tasks:
    - {shell: echo hi, async: 20, poll: 0, register: job}
    - {async_status: {jid: "{{ job.ansible_job_id }}"}, register: r, until: r is finished, retries: 100, delay: 0.2}
    - debug: msg="{{ r.stdout }} {{ r.rc }} {{ job is started }}"
    - async_status: {jid: "{{ job.ansible_job_id }}", mode: cleanup}
    - {async_status: {jid: "{{ job.ansible_job_id }}"}, ignore_errors: true}
    - {command: sleep 9, async: 1, poll: 1, ignore_errors: true}
