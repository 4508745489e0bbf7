argument_specs:
  deploy:
    options:
      replicas: {type: int, required: true}
