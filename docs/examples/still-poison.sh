#!/bin/sh
# Interesting: the run still branches on poison, and no draw of undef has a part in it.
irdebug run "$1" --stop-on-undef drawn --max-steps 100000 2>&1 | grep -q '\[branch-on-poison\]'
