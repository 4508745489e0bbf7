- name: Name the component
  set_fact:
    full_name: "{{ app_name }}-{{ component.name }}"
    labels: "{{ common_labels | combine({'app.kubernetes.io/name': component.name}) }}"

- name: Merge its settings
  set_fact:
    settings: "{{ base_settings | combine(component.settings | default({})) }}"

- name: Look for its Secret
  kubernetes.core.k8s_info: { kind: Secret, namespace: "{{ ns }}", name: "{{ full_name }}" }
  register: existing

- name: Choose its password
  set_fact:
    password: "{{ existing.resources[0].data.password | b64decode if existing.resources else full_name | hash('sha1') }}"
  no_log: true

- name: Store the password
  kubernetes.core.k8s:
    namespace: "{{ ns }}"
    definition:
      apiVersion: v1
      kind: Secret
      metadata: { name: "{{ full_name }}", labels: "{{ labels }}" }
      data: { password: "{{ password | b64encode }}" }
  when: component.secret | default(false)

- name: Render its configuration
  set_fact:
    config: "{{ lookup('template', 'config.yml.j2') | from_yaml }}"

- name: Sum the configuration
  set_fact:
    checksum: "{{ config | to_json | hash('sha256') }}"

- name: Store the configuration
  kubernetes.core.k8s: { namespace: "{{ ns }}", definition: "{{ config }}" }

- name: Deploy it
  kubernetes.core.k8s: { namespace: "{{ ns }}", template: deployment.yml.j2 }

- name: Give it a Service
  kubernetes.core.k8s:
    namespace: "{{ ns }}"
    definition: "{{ lookup('template', 'service.yml.j2') }}"

- name: Read the Service back
  kubernetes.core.k8s_info: { kind: Service, namespace: "{{ ns }}", name: "{{ full_name }}" }
  register: service

- name: Check its port
  assert:
    that: service.resources[0].spec.ports | map(attribute='port') | list == [component.port]

- name: Note its endpoint
  set_fact:
    endpoints: "{{ endpoints | default({}) | combine({component.name: full_name ~ ':' ~ component.port}) }}"

- name: Say that it is public
  debug:
    msg: "{{ full_name }} is public"
  when: component.public | default(false)
