other:
  hosts:
    x[a:b]: {k: 1}
  children:
    db:
