fromfile: yes
