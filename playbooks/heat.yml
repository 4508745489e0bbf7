# Stamps out manifests from one Heat template and hands them to k8s:
#   playshift run --sandbox playbooks/heat.yml
- name: Stamp out manifests with Heat's functions
  hosts: localhost
  gather_facts: false
  vars:
    shop_namespace: heat-example
    stack:
      heat_template_version: rocky
      parameters:
        regions:
          type: comma_delimited_list
        stage:
          type: string
          default: test
          constraints:
            - allowed_values: [test, live]
      conditions:
        live:
          equals: [{ get_param: stage }, live]
      outputs:
        manifests:
          value:
            repeat:
              for_each:
                <region>: { get_param: regions }
              template:
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: shop-<region>
                data:
                  log_level: { if: [live, warning, debug] }
                  url:
                    str_replace:
                      template: https://<region>.$stage.example.com
                      params:
                        $stage: { get_param: stage }
    account:
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: <role>-<region>
  tasks:
    - name: Resolve the template
      heat_resolve:
        template: "{{ stack }}"
        parameters:
          regions: east,west
          stage: live
      register: shop

    - name: Create the namespace
      k8s:
        api_version: v1
        kind: Namespace
        name: "{{ shop_namespace }}"

    - name: Apply its manifests
      k8s:
        namespace: "{{ shop_namespace }}"
        definition: "{{ shop.resolved.outputs.manifests.value }}"

    - name: Stamp out accounts with a filter
      k8s:
        namespace: "{{ shop_namespace }}"
        definition: "{{ account | playshift.core.heat_repeat({'<role>': ['web', 'worker'], '<region>': ['east', 'west']}) }}"

    - name: Read one manifest back
      k8s_info:
        kind: ConfigMap
        namespace: "{{ shop_namespace }}"
        name: shop-west
      register: west

    - name: Check it
      assert:
        that:
          - west.resources[0].data.url == 'https://west.live.example.com'
          - west.resources[0].data.log_level == 'warning'
