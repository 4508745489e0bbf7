#!/bin/sh
# WANT_JSON
echo "{\"float\": $(grep -c '"count": *1\.0' "$1"), \"raw\": \"{{ 1 + 1 }}\"}"
