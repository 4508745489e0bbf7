# A deployment in the style of openshift-ansible's roles. Try it with:
#   playshift run --sandbox playbooks/openshift.yml
- name: Deploy a web shop
  hosts: localhost
  connection: local
  gather_facts: false
  vars:
    project: shop
    app: web
    image: registry.example.com/shop/web:1.4
    replicas: 2
  tasks:
    - name: Open the project
      oc_project:
        name: "{{ project }}"
        display_name: Web shop

    - name: Let operations work in it
      oc_adm_policy_group:
        namespace: "{{ project }}"
        resource_kind: role
        resource_name: edit
        group: operations

    - name: Give the pods an account
      oc_serviceaccount:
        namespace: "{{ project }}"
        name: "{{ app }}"

    - name: Let that account read the project
      oc_adm_policy_user:
        namespace: "{{ project }}"
        resource_kind: role
        resource_name: view
        user: "system:serviceaccount:{{ project }}:{{ app }}"

    - name: Store the settings
      oc_configmap:
        namespace: "{{ project }}"
        name: "{{ app }}-settings"
        from_literal:
          currency: EUR

    - name: Store the template
      oc_obj:
        namespace: "{{ project }}"
        kind: template
        name: web
        files:
          - "{{ playbook_dir }}/files/web-template.yml"

    - name: Create its objects, with a session secret that is generated once
      oc_process:
        namespace: "{{ project }}"
        template_name: web
        create: true
        params:
          NAME: "{{ app }}"
          IMAGE: "{{ image }}"

    - name: Mount the settings
      oc_volume:
        namespace: "{{ project }}"
        kind: deployment
        name: "{{ app }}"
        vol_name: settings
        mount_type: configmap
        configmap_name: "{{ app }}-settings"
        mount_path: /settings

    - name: Say where they are
      oc_env:
        namespace: "{{ project }}"
        kind: deployment
        name: "{{ app }}"
        env_vars:
          SETTINGS_DIR: /settings

    - name: Keep every pod serving during a rollout
      oc_edit:
        namespace: "{{ project }}"
        kind: deployment
        name: "{{ app }}"
        content:
          spec.strategy.rollingUpdate.maxUnavailable: 0

    - name: Scale up
      oc_scale:
        namespace: "{{ project }}"
        kind: deployment
        name: "{{ app }}"
        replicas: "{{ replicas }}"

    - name: Put a Service in front
      oc_service:
        namespace: "{{ project }}"
        name: "{{ app }}"
        selector:
          app: "{{ app }}"
        ports:
          - { name: http, port: 80, targetPort: 8080 }

    - name: Publish it
      oc_route:
        namespace: "{{ project }}"
        name: "{{ app }}"
        service_name: "{{ app }}"
        host: "{{ project }}.example.com"
        tls_termination: edge
      register: route

    - name: Wait until the pods are ready
      oc_obj:
        state: list
        namespace: "{{ project }}"
        kind: deployment
        name: "{{ app }}"
      register: found
      until: found.module_results.results[0].status.readyReplicas | default(0) == replicas | int
      retries: 60
      delay: 1

    - name: Show the address
      debug:
        msg: "The shop is at https://{{ route.module_results.results[0].spec.host }}"
