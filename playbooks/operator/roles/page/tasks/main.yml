- name: Store the page
  kubernetes.core.k8s:
    namespace: "{{ page_namespace }}"
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: "{{ page_name }}" }
      data:
        index.html: "<p>{{ page_text | escape }}</p>"
  register: stored

- name: Serve it
  kubernetes.core.k8s:
    namespace: "{{ page_namespace }}"
    template: server.yml.j2

- name: Say where it is
  operator_sdk.util.k8s_status:
    api_version: example.com/v1
    kind: Page
    name: "{{ page_name }}"
    namespace: "{{ page_namespace }}"
    status:
      url: "http://{{ page_name }}.{{ page_namespace }}.svc"

- name: Count the edition
  operator_sdk.util.osdk_metric:
    name: page_editions_total
    description: Pages that were stored or changed
    counter: { increment: true }
  when: stored is changed
