apiVersion: example.com/v1
kind: Page
metadata:
  name: hello
spec:
  pageText: Hello, world
  replicas: 2
