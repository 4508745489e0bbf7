from ansible.module_utils.basic import AnsibleModule

from ..module_utils.marks import MARK

if __name__ == "__main__":
    module = AnsibleModule({"text": {}})
    module.exit_json(text=MARK + module.params["text"])
