# What the build runs to fill V8's code cache.
- hosts: localhost
  gather_facts: false
  vars:
    names: [a, b]
    manifest: { apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { a: "1" } }
  tasks:
    - name: Loop
      set_fact:
        joined: "{{ names | map('upper') | join(',') | default('') }}-{{ item | int + 1 }}"
      loop: [1]
      when: missing is not defined and names | length > 0
    - set_fact:
        total: "{{ 1 + 1 }}"
    - debug:
        msg: "{% for name in names %}{% if name == 'a' %}{{ {name: joined} | combine({}) | to_json }}{% endif %}{% endfor %}"
    - kubernetes.core.k8s:
        namespace: "{{ ns }}"
        definition: "{{ manifest }}"
      register: applied
    - k8s:
        namespace: "{{ ns }}"
        definition: ["{{ manifest }}", "{{ manifest }}"]
    - k8s_info: { kind: ConfigMap, namespace: "{{ ns }}" }
    - assert: { that: applied.result.data.a == '1' }
