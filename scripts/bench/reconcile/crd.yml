apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: tenants.bench.playshift.test }
spec:
  group: bench.playshift.test
  scope: Namespaced
  names: { kind: Tenant, plural: tenants }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
