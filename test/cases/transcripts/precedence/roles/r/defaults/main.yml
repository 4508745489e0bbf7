{d: r, p1: default}
