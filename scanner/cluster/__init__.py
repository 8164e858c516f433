"""Reading on the workers of a Dask cluster, each of which runs a pool like the local one."""
