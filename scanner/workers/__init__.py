"""Has files read: the job queue, and the local pool and the Dask cluster that take from it."""
