"""The panes beside the IR. The widget of each is `PANE` in the widgets module of its name."""

# The keys 1 to 9 show these, in this order.
NUMBERED = {
    "values": "Values",
    "memory": "Memory",
    "draws": "Undef",
    "lds": "LDS",
    "sched": "Schedule",
    "cfg": "CFG",
    "source": "Source",
    "passes": "Passes",
    "gpu": "Lanes",
}
# These have a tab only while their command has them on show.
TITLES = NUMBERED | {"explore": "Outcomes", "compare": "Compare"}
