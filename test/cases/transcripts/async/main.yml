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
    - {name: the time runs out at a poll, command: sleep 1.6, async: 1, poll: 3, register: r}
    - debug: msg="{{ r.finished }} {{ r.results_file | basename == r.ansible_job_id }}"
    - {shell: touch made, async: 20, poll: 0, register: job, check_mode: true}
    - {async_status: {jid: "{{ job.ansible_job_id }}"}, register: r, until: r is finished, retries: 100, delay: 0.2}
    - debug: msg="{{ 'made' is exists }}"
