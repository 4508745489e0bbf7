# What the build runs to fill V8's code cache.
- hosts: localhost
  gather_facts: false
  vars:
    names: [a, b]
    connection_settings:
      clusters: [{ name: a, cluster: { server: "http://127.0.0.1:{{ port }}" } }]
      users: [{ name: a, user: { token: unused } }]
      contexts: [{ name: a, context: { cluster: a, user: a } }]
      current-context: a
  tasks:
    - set_fact:
        joined: "{{ names | map('upper') | join(',') | default('') }}-{{ item | int + 1 }}"
      loop: [1]
      when: missing is not defined and names | length > 0
    - debug:
        msg: "{% for name in names %}{% if name == 'a' %}{{ {name: joined} | combine({}) | to_json }}{% endif %}{% endfor %}"
    - k8s:
        kubeconfig: "{{ connection_settings }}"
        definition: { apiVersion: v1, kind: ConfigMap, metadata: { name: a, namespace: a }, data: { a: "1" } }
      register: applied
    - k8s_info: { kubeconfig: "{{ connection_settings }}", kind: ConfigMap, namespace: a }
    - assert: { that: applied.result.data.a == '1' }
