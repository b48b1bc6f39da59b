"""One module a command that runs other commands or describes the paper: a call to the API, and how to show it."""
