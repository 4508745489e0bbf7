import json

from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        task, play = self._task, self._task.get_play()
        return dict(
            task=[task.name, task.delegate_to, task.run_once, task.register, task.when, task.loop_control.loop_var],
            tags=[task.tags, task.get_path().split("/")[-1], task._role.get_name()],
            holds=self._templar.evaluate_conditional(task.when[0]),
            play=[play.hosts, play.gather_facts],
            user=self._play_context.remote_user,
            is_dict=[isinstance(task_vars, dict), isinstance(task_vars.copy(), dict)],
            dumped=json.loads(json.dumps(task_vars, default=lambda _: None))["currency"],
            raw=task_vars["hostvars"].raw_get("two")["inventory_hostname"],
            ping=self._execute_module("ansible.builtin.ping", {}, task_vars=task_vars)["ping"],
        )
