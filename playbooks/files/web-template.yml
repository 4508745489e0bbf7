apiVersion: template.openshift.io/v1
kind: Template
metadata:
  name: web
labels:
  app: ${NAME}
parameters:
  - name: NAME
    required: true
  - name: IMAGE
    required: true
  - name: SESSION_SECRET
    generate: expression
    from: "[a-zA-Z0-9]{32}"
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: ${NAME}-session
    stringData:
      secret: ${SESSION_SECRET}
  # It leaves replicas, variables and volumes to the playbook's later tasks.
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ${NAME}
    spec:
      selector:
        matchLabels:
          app: ${NAME}
      template:
        metadata:
          labels:
            app: ${NAME}
        spec:
          serviceAccountName: ${NAME}
          containers:
            - name: web
              image: ${IMAGE}
              ports:
                - containerPort: 8080
              envFrom:
                - prefix: SESSION_
                  secretRef:
                    name: ${NAME}-session
