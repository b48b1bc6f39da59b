"""The paper as a whole, and runs of many commands: the dependency graph, case files, certificates and sweeps."""
