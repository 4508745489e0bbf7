"""The k8s lookup, which the resident process carries out."""

from __future__ import annotations

from ansible.plugins.lookup import LookupBase

from ..plugin_utils import resident

DOCUMENTATION = """
name: k8s
short_description: Read Kubernetes objects
description: Gives the objects that match. It also takes the connection arguments of M(playshift.core.k8s_info).
options:
  kind: {description: The kind of the objects.}
  api_version: {description: The API group and version of the kind., default: v1}
  resource_name: {description: The name of one object.}
  namespace: {description: The namespace to look in.}
  label_selector: {description: Labels that the objects must have.}
  field_selector: {description: Fields that the objects must have.}
  resource_definition: {description: An object whose kind and name say what to read.}
  src: {description: A file that holds such an object.}
  cluster_info: {description: Describes the cluster in place of objects., choices: [version, api_groups]}
"""


class LookupModule(LookupBase):
    def run(self, terms: list[object], variables: object = None, **named: object) -> list[object]:
        return list(resident.call("lookup", "k8s", self._loader.get_basedir(), {}, args=terms, named=named))
