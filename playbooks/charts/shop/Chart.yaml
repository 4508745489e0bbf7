apiVersion: v2
name: shop
description: A web server with a password, for the example playbook
version: 1.0.0
appVersion: "1.27"
