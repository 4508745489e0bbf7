# A shop with workers, for a tour of plan, prune and undo. In a sandbox:
#   playshift run playbooks/stack.yml --stack shop/web
#   playshift plan playbooks/stack.yml --stack shop/web --prune -e '{greeting: Welcome, workers: [mail]}'
- name: Release the shop
  hosts: localhost
  gather_facts: false
  vars:
    greeting: Hello
    workers: [mail, invoices]
  tasks:
    - name: Stop unless the cluster is a sandbox
      assert:
        that: lookup('env', 'PLAYSHIFT_SANDBOX_SERVER') != ''
        fail_msg: The demo creates objects, so it runs only in a sandbox.
        quiet: true

    - name: Create the namespace
      k8s:
        kind: Namespace
        name: shop

    - name: Store the settings
      k8s:
        definition:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings, namespace: shop }
          data:
            greeting: "{{ greeting }}"

    - name: Run the workers
      k8s:
        wait: true
        definition:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: "{{ item }}", namespace: shop }
          spec:
            selector:
              matchLabels: { worker: "{{ item }}" }
            template:
              metadata:
                labels: { worker: "{{ item }}" }
              spec:
                containers:
                  - name: worker
                    image: shop:1
                    envFrom:
                      - configMapRef: { name: settings }
      loop: "{{ workers }}"
