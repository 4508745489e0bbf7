argument_specs:
  main: {}
