"""How a statement declares its claims, and the kinds of instance that several statements share."""
