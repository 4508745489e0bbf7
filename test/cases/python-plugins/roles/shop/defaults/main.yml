currency: EUR
label: "{{ currency }} on {{ inventory_hostname }}"
partly: {good: "{{ currency }}", bad: "{{ nowhere }}"}
values: {1: 1.0, "443": 12345678901234567890, day: 2024-02-29, none: null, text: "é😀"}
