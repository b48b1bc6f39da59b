"""Where work runs and where its results go: worker processes, a Dask cluster, and files."""
