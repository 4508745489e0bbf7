- hosts: localhost
  gather_facts: false
  vars: {d: {a: 1, n: {x: 1}}}
  tasks:
    - {debug: {var: d}, vars: {d: {b: 2, n: {y: 2}}}}
    - set_fact: {d: {c: 3}}
    - set_fact: {d: {e: 4}}
    - debug: var=d
