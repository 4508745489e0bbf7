# Four components, two from Helm and two from manifests. The sandbox's pods start at once, so the time that real
# containers take, which is the same for any tool, is not in the figure.
- hosts: localhost
  gather_facts: false
  vars:
    group: "{{ ns }}.example.com"
    components:
      - { name: ingress, chart: true }
      - { name: certificates, chart: true }
      - { name: metrics, chart: false }
      - { name: registry, chart: false }
  tasks:
    - name: Define the platform's kinds
      kubernetes.core.k8s:
        definition:
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: { name: "{{ item | lower }}s.{{ group }}" }
          spec:
            group: "{{ group }}"
            scope: Namespaced
            names: { kind: "{{ item }}", plural: "{{ item | lower }}s" }
            versions:
              - name: v1
                served: true
                storage: true
                schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
      loop: [Issuer, Monitor]

    - name: Wait for the kinds
      kubernetes.core.k8s_info:
        api_version: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        name: "{{ item }}s.{{ group }}"
      register: kind
      until: (kind.resources[0].status.conditions or []) | selectattr('type', '==', 'Established') | selectattr('status', '==', 'True') | list | length > 0
      retries: 12
      delay: 5
      loop: [issuer, monitor]

    - name: Install each component
      ansible.builtin.include_tasks: component.yml
      loop: "{{ components }}"
      loop_control: { loop_var: component }

    - name: Write the clients' settings
      community.general.ini_file:
        path: "{{ lookup('env', 'KUBECACHEDIR') }}-{{ ns }}.ini"
        section: platform
        option: registry
        value: "registry.{{ ns }}-registry.svc"
        mode: "0644"

    - name: Record what is running
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: platform, namespace: "{{ ns }}" }
          data: "{{ running }}"
