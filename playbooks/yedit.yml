# Edits a configuration file in a temporary folder. Run with --diff to see that only the edited lines change.
- name: Edit YAML in place
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make a folder to work in
      tempfile:
        state: directory
      register: folder

    - name: Edit a file there
      vars:
        config: "{{ folder.path }}/shop.yml"
      block:
        - name: Write a file as a person would
          copy:
            dest: "{{ config }}"
            mode: "0644"
            content: |
              # The shop's settings
              server:
                host: 'shop.example.com'
                port: 8443  # public
                debug: true
              zones:
                - east

        - name: Set a value
          yedit:
            src: "{{ config }}"
            key: server.port
            value: 443

        - name: Make several edits at once
          yedit:
            src: "{{ config }}"
            separator: "#"
            edits:
              - key: zones
                value: west
                action: update
              - key: labels#app.kubernetes.io/version
                value: "1.10"
                value_type: str

        - name: Remove a key
          yedit:
            src: "{{ config }}"
            key: server.debug
            state: absent

        - name: Read a value
          yedit:
            src: "{{ config }}"
            key: zones[-1]
            state: list
          register: zone

        - name: Check that the comments and quotes are still there
          assert:
            that:
              - zone.module_results == 'west'
              - lookup('file', config, rstrip=false) == expected
          vars:
            expected: |
              # The shop's settings
              server:
                host: 'shop.example.com'
                port: 443  # public
              zones:
                - east
                - west
              labels:
                app.kubernetes.io/version: '1.10'
      always:
        - name: Remove the folder
          file:
            path: "{{ folder.path }}"
            state: absent
