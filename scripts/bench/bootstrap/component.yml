- name: Install {{ component.name }}
  vars:
    home: "{{ ns }}-{{ component.name }}"
    app: { app: "{{ component.name }}" }
  block:
    - name: Create the namespace
      kubernetes.core.k8s: { kind: Namespace, name: "{{ home }}" }

    - name: Let the team in
      kubernetes.core.k8s:
        namespace: "{{ home }}"
        definition:
          apiVersion: rbac.authorization.k8s.io/v1
          kind: RoleBinding
          metadata: { name: team }
          roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit }
          subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: platform }]

    - name: Set default limits
      kubernetes.core.k8s:
        namespace: "{{ home }}"
        definition:
          apiVersion: v1
          kind: LimitRange
          metadata: { name: defaults }
          spec: { limits: [{ type: Container, default: { memory: 256Mi } }] }

    - name: Install the chart
      kubernetes.core.helm:
        name: "{{ component.name }}"
        namespace: "{{ home }}"
        chart_ref: "{{ playbook_dir }}/../../../playbooks/charts/shop"
        values: { replicas: 2 }
      when: component.chart

    - name: Apply the manifests
      kubernetes.core.k8s:
        namespace: "{{ home }}"
        definition:
          - apiVersion: v1
            kind: Service
            metadata: { name: "{{ component.name }}" }
            spec: { selector: "{{ app }}", ports: [{ port: 80 }] }
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: "{{ component.name }}" }
            spec:
              replicas: 2
              selector: { matchLabels: "{{ app }}" }
              template:
                metadata: { labels: "{{ app }}" }
                spec: { containers: [{ name: main, image: "{{ component.name }}:1" }] }
      when: not component.chart

    - name: Wait for the rollout
      kubernetes.core.k8s_info:
        api_version: apps/v1
        kind: Deployment
        name: "{{ component.name }}"
        namespace: "{{ home }}"
      register: rollout
      until: rollout.resources[0].status.readyReplicas | default(0) == 2
      retries: 30
      delay: 10

    - name: Monitor it
      kubernetes.core.k8s:
        namespace: "{{ home }}"
        definition:
          apiVersion: "{{ group }}/v1"
          kind: Monitor
          metadata: { name: "{{ component.name }}" }
          spec: { selector: "{{ app }}" }
      when: monitored is defined

    - name: Note its replicas
      ansible.builtin.set_fact:
        running: "{{ running | default({}) | combine({component.name: rollout.resources[0].status.readyReplicas | string}) }}"
