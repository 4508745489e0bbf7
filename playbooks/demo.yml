# A tour of k8s, oc_obj, oc_scale and openshift_facts:
#   playshift run --sandbox playbooks/demo.yml
- name: Work out a host's OpenShift facts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make a folder to stand in for the host's disk
      tempfile:
        state: directory
      register: disk

    - block:
        - name: Store the cluster's name among the facts
          openshift_facts: &facts
            role: common
            local_facts:
              cluster_id: demo
            fact_file: "{{ disk.path }}/openshift.fact"
            sysroot: "{{ disk.path }}"
            provider: none

        - name: Store it again
          openshift_facts: *facts
          register: repeated

        - name: The fact is there, and the repeat changed nothing
          assert:
            that: [openshift.common.cluster_id == 'demo', repeated is not changed]
            quiet: true
      always:
        - name: Remove the folder
          file:
            path: "{{ disk.path }}"
            state: absent

- name: Roll a Deployment by changing its configuration
  hosts: localhost
  gather_facts: false
  tags: cluster
  tasks:
    - name: Stop unless the cluster is a sandbox
      assert:
        that: lookup('env', 'PLAYSHIFT_SANDBOX_SERVER') != ''
        fail_msg: The demo creates objects, so it runs only with --sandbox.
        quiet: true

    - name: Create the namespace
      k8s:
        kind: Namespace
        name: demo

    - name: Release the shop
      include_tasks: tasks/release.yml
      vars:
        greeting: Hello

    - name: Release it with another greeting
      include_tasks: tasks/release.yml
      vars:
        greeting: Good morning

    - name: Look at the ReplicaSets
      k8s_info:
        api_version: apps/v1
        kind: ReplicaSet
        namespace: demo
      register: replica_sets

    - name: The new configuration has a new name, so the Deployment rolled
      assert:
        that: [deployment is changed, configs | length == 2]
        success_msg: "Rolled through {{ configs | join(' and ') }}"
      vars:
        configs: >-
          {{ replica_sets.resources | map(attribute='spec.template.spec.volumes.0.configMap.name') | unique }}

    - name: Release the same again
      include_tasks: tasks/release.yml
      vars:
        greeting: Good morning

    - name: The repeat changed nothing
      assert:
        that: "[config, deployment, service, scale] | select('changed') | length == 0"
        success_msg: All four tasks were unchanged.
