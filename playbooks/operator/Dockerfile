# The base is what the Dockerfile at the top of the repository builds.
FROM playshift-operator
COPY watches.yaml ${HOME}/watches.yaml
COPY roles/ ${HOME}/roles/
