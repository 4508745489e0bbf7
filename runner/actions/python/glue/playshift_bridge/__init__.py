"""Runs modules and plugins for playshift, through the Ansible that this interpreter has."""
