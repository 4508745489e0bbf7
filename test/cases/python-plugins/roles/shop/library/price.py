#!/usr/bin/python
import os
import time

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.pricing import gross


def main():
    module = AnsibleModule(
        {"net": {"type": "int", "required": True}, "token": {"no_log": True}, "sleep": {"type": "int", "default": 0}},
        supports_check_mode=True,
    )
    net = module.params["net"]
    time.sleep(module.params["sleep"])
    if net < 0:
        module.fail_json(msg="a price cannot be negative", net=net)
    if net == 0:
        module.warn("it is free")
    module.exit_json(
        changed=True,
        gross=gross(net),
        modes=[module.check_mode, module._diff],
        shop=os.environ.get("SHOP"),
        folder=os.path.basename(os.getcwd()),
        uid=os.getuid(),
        said="the token is %s" % module.params["token"],
        raw="{{ 1 + 1 }}",
    )


if __name__ == "__main__":
    main()
