from ansible.plugins.lookup import LookupBase

DOCUMENTATION = """
name: stock
short_description: Reads stock
options:
  unit:
    description: The unit.
    default: kg
    vars: [{name: stock_unit}]
"""


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **options):
        self.set_options(var_options=variables, direct=options)
        label = self._templar.template(variables["label"])
        paths = [self.find_file_in_search_path(variables, "files", term) for term in terms]
        return ["%s %s %s" % (open(path).read().strip(), self.get_option("unit"), label) for path in paths]
