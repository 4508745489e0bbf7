all: {hosts: {a: {own: {two: 2}}}, vars: {shared: {two: 2}}}
