"""One module a command that answers a question about the user's own law, design or data; and the registry."""
