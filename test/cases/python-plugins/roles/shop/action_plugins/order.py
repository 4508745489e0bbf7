from ansible import template
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

trust = getattr(template, "trust_as_template", str)


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        result = super().run(tmp, task_vars)
        if "net" not in self._task.args:
            raise AnsibleActionFail("an order needs a price")
        priced = self._execute_module("price", {"net": self._task.args["net"]}, task_vars=task_vars)
        hostvars = task_vars["hostvars"]
        result.update(
            gross=priced["gross"],
            label=self._templar.template(task_vars["label"]),
            doors=[hostvars[host]["door"] for host in sorted(hostvars)],
            rendered=self._templar.template(trust("{{ hostvars.one.door }} {{ unset_here | default('none') }}")),
            known=["locked" in task_vars, "nowhere" in task_vars, "label" in dict(task_vars)],
            found=self._find_needle("files", "stock.txt").split("/")[-3:],
            ansible_facts={"ordered": True},
        )
        return result
