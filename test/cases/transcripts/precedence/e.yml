filed: "{{ extra }}!"
