all: {hosts: {a: {own: {one: 1}}}, vars: {shared: {one: 1}}}
