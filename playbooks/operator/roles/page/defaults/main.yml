# The resource's spec beats these: its `pageText` arrives as `page_text`.
page_text: Nothing here yet
replicas: 1
page_name: "{{ ansible_operator_meta.name }}"
page_namespace: "{{ ansible_operator_meta.namespace }}"
