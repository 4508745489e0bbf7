import datetime

from ansible.errors import AnsibleFilterError
from jinja2 import pass_context, pass_environment


def refuse(value):
    raise AnsibleFilterError("%s is not for sale" % value)


@pass_context
def in_currency(context, amount):
    return "%s %s" % (amount, context["currency"])


@pass_environment
def shouted(environment, text):
    return environment.filters["upper"](text)


class FilterModule:
    def filters(self):
        return {
            "same": lambda value: value,
            "shown": lambda value: [[key, repr(item)] for key, item in value.items()],
            "made": lambda _: [2.0, 2**70, {3: None}, datetime.datetime(2024, 1, 2, 3, 4, 5)],
            "braces": lambda text: "{{ %s }}" % text,
            "pick": lambda data, keys, field="good": [data[key][field] for key in keys],
            "refuse": refuse,
            "in_currency": in_currency,
            "shouted": shouted,
        }
