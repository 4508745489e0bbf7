last: {hosts: {z: }}
all:
  hosts: {c: {ansible_host: address-of-c, colour: red}}
  children:
    first: {hosts: {a: , c: }, vars: {ansible_group_priority: 3}}
