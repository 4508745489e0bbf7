- name: Work out the metadata
  ansible.builtin.set_fact:
    metadata:
      name: "{{ ansible_operator_meta.name }}"
      namespace: "{{ ansible_operator_meta.namespace }}"
      labels: { tenant: "{{ ansible_operator_meta.name }}" }

- name: Account
  kubernetes.core.k8s:
    definition: { apiVersion: v1, kind: ServiceAccount, metadata: "{{ metadata }}" }

- name: Settings
  kubernetes.core.k8s:
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: "{{ metadata }}"
      data: { plan: "{{ plan_name | upper }}" }

- name: Key
  kubernetes.core.k8s:
    definition:
      apiVersion: v1
      kind: Secret
      metadata: "{{ metadata }}"
      data: { key: "{{ metadata.name | hash('sha256') | b64encode }}" }

- name: Read the settings back
  kubernetes.core.k8s_info:
    kind: ConfigMap
    name: "{{ metadata.name }}"
    namespace: "{{ metadata.namespace }}"
  register: found
  failed_when: found.resources[0].data.plan != 'GOLD'
