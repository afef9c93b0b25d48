"""The debugger in a browser: a web server, and one confined process for each visitor."""
