apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pages.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Page, plural: pages }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns:
        - { name: URL, type: string, jsonPath: .status.url }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                pageText: { type: string }
                replicas: { type: integer, minimum: 0 }
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
