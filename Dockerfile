# A base image for operators, laid out like ansible-operator's: docker build -t playshift-operator .
# No image has been built from this file. See docs/operator.md.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
# This also builds dist/.
RUN npm ci

FROM node:22-bookworm-slim
# tini reaps the processes that tasks leave behind.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/dist /opt/playshift/dist
ENV HOME=/opt/ansible USER_UID=1001
# OpenShift runs a pod as any user of the group root.
RUN ln -s /opt/playshift/dist/playshift.cjs /usr/local/bin/playshift \
 && useradd --uid "$USER_UID" --gid 0 --home-dir "$HOME" --create-home ansible \
 && chmod -R g=u "$HOME"
WORKDIR $HOME
USER $USER_UID
ENTRYPOINT ["tini", "--", "playshift", "operator", "--watches-file=./watches.yaml"]
