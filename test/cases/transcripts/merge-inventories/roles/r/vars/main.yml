exposed: true
