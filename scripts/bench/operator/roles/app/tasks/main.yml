- name: Check the settings
  assert:
    that: [components | length > 0, "app_name is match('[a-z]+')"]

- name: Reconcile each component
  include_tasks: component.yml
  loop: "{{ components }}"
  loop_control: { loop_var: component, label: "{{ component.name }}" }

- name: Publish the list of endpoints
  kubernetes.core.k8s:
    namespace: "{{ ns }}"
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: endpoints }
      data: { endpoints.json: "{{ endpoints | to_json }}" }
