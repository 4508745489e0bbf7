# One release of the demo's shop, configured by `greeting`.
- name: Store the configuration under a name that holds its hash
  k8s:
    append_hash: true
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: shop, namespace: demo }
      data:
        greeting: "{{ greeting }}"
  register: config

- name: Point the Deployment at it, and wait for the rollout
  k8s:
    wait: true
    definition:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, namespace: demo }
      spec:
        selector:
          matchLabels: { app: shop }
        template:
          metadata:
            labels: { app: shop }
          spec:
            containers:
              - name: shop
                image: registry.example/shop:1
                volumeMounts: [{ name: config, mountPath: /config }]
            volumes:
              - name: config
                configMap:
                  name: "{{ config.result.metadata.name }}"
  register: deployment

- name: Put a Service in front of it
  oc_obj:
    kind: svc
    name: shop
    namespace: demo
    content:
      path: /unused
      data:
        apiVersion: v1
        kind: Service
        metadata: { name: shop }
        spec:
          selector: { app: shop }
          ports: [{ port: 80 }]
  register: service

- name: Run three replicas
  oc_scale:
    kind: deployment
    name: shop
    namespace: demo
    replicas: 3
  register: scale
