"""The Kubernetes modules' part on the controller: finding, decrypting and rendering a task's files."""

from __future__ import annotations

import contextlib
import re
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleError
from ansible.module_utils.parsing.convert_bool import boolean

from .action import ModuleAction
from .templates import render

SOURCES = ("resource_definition", "definition", "inline", "src", "template")
CREDENTIALS = ("kubeconfig", "ca_cert", "ssl_ca_cert", "client_cert", "cert_file", "client_key", "key_file")
NOT_A_PATH = re.compile(r"^https?://|^\s*\{|\n", re.IGNORECASE)


class KubernetesAction(ModuleAction):
    def perform(self, name: str, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        with contextlib.ExitStack() as cleanup:
            if not boolean(args.pop("remote_src", None) or False) and self.is_local:
                if args.get("state") != "from_pod" and (path := self.locate(args.get("local_path"))):
                    args["local_path"] = path
                for argument in CREDENTIALS:
                    if path := self.locate(args.get(argument)):
                        args[argument] = self._loader.get_real_file(path)
                        cleanup.callback(self._loader.cleanup_tmp_file, args[argument])
            return super().perform(name, args, task_vars)

    def locate(self, written: object) -> str | None:
        """The file that the search path has. Anything else is left for the module to judge."""
        if not isinstance(written, str) or not written or NOT_A_PATH.search(written):
            return None
        try:
            return str(self._find_needle("files", written))
        except AnsibleError:
            return None


class DefinitionAction(KubernetesAction):
    """For the modules that take objects: `template` and `src` become the text of `resource_definition`."""

    def perform(self, name: str, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        documents = self._documents(args, task_vars)
        if documents is not None:
            args = {key: value for key, value in args.items() if key not in SOURCES}
            args["resource_definition"] = [content for _, content in documents]
        result = super().perform(name, args, task_vars)
        if documents and re.match(r"definition:\d", str(result.get("msg"))):
            result["msg"] = " or ".join(path for path, _ in documents) + result["msg"].removeprefix("definition")
        return result

    def _documents(self, args: dict[str, Any], task_vars: dict[str, Any]) -> list[tuple[str, object]] | None:
        given = [source for source in SOURCES if args.get(source) is not None]
        if "template" in given and len(given) > 1:
            raise AnsibleActionFail(f"parameters are mutually exclusive: {'|'.join(given)}")
        if given == ["template"]:
            templates = args["template"] if isinstance(args["template"], list) else [args["template"]]
            return [self._render(template, task_vars) for template in templates]
        if given != ["src"] or boolean(args.get("remote_src") or False) or not (path := self.locate(args["src"])):
            return None
        # As with kubernetes.core, a remote host's own file comes first.
        if not self.is_local and self._remote_file_exists(self._remote_expand_user(args["src"])):
            return None
        return [(path, self._read(path))]

    def _render(self, template: object, task_vars: dict[str, Any]) -> tuple[str, object]:
        options = template if isinstance(template, dict) else {"path": template}
        if not isinstance(options.get("path"), str):
            raise AnsibleActionFail("template must be a path, a dictionary with a path, or a list of these")
        path = self._find_needle("templates", options["path"])
        return f"{path} (as rendered)", render(self._templar, self._read(path), path, options, task_vars)

    def _read(self, path: str) -> str:
        content: bytes = self._loader._get_file_contents(path)[0]
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise AnsibleActionFail(f"{path} is not UTF-8 text: save it as UTF-8") from None
