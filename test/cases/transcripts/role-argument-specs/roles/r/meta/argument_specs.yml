argument_specs:
  main:
    short_description: Checks
    options:
      n: {type: int, required: true}
      c: {choices: [a, b]}
      l: {type: list, elements: int}
      d: {type: dict, options: {k: {required: true}}}
