"""What the server's tests share."""

import time

import psutil

_PRODUCT = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l ."
ENDLESS = f"SELECT (COUNT(*) AS ?n) {{ {_PRODUCT} }}"
GREEDY = f"SELECT * {{ {_PRODUCT} }} ORDER BY ?l"


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
