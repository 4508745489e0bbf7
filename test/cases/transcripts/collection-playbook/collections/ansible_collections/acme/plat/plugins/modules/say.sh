#!/bin/sh
# WANT_JSON
if grep -q default "$1"; then echo '{"word": "default"}'; else echo '{"word": "none"}'; fi
