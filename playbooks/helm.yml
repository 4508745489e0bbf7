# Deploys a chart, shows what a change would do, and reads the release back. It needs Helm 3 or 4 on PATH:
#   playshift run --sandbox playbooks/helm.yml
- name: Deploy the shop with Helm
  hosts: localhost
  gather_facts: false
  vars:
    shop_namespace: helm-example
    shop_password: example-password
  module_defaults:
    kubernetes.core.helm:
      name: shop
      namespace: "{{ shop_namespace }}"
      chart_ref: "{{ playbook_dir }}/charts/shop"
      values:
        greeting: Hello, it's "the shop"
        password: "{{ shop_password }}"
  tasks:
    - name: Deploy the release, and wait for it
      kubernetes.core.helm:
        create_namespace: true
        atomic: true
        timeout: 2m

    - name: State it again, which makes no revision
      kubernetes.core.helm:
      register: again
      failed_when: again is changed and not ansible_check_mode

    - name: Show what more replicas and a new password would change
      kubernetes.core.helm:
        set_values:
          - value: replicas=3,password=another-password
      check_mode: true
      diff: true

    - name: Read the release
      kubernetes.core.helm_info:
        name: shop
        namespace: "{{ shop_namespace }}"
      register: shop

    - name: Say what is deployed
      ansible.builtin.debug:
        msg: "{{ shop.status.chart }} is {{ shop.status.status }} at revision {{ shop.status.revision }}"
      when: shop.status is defined
