"""`drivesift fix`, the only part of Drivesift that changes a drive.

A user's file is never copied or rewritten. It is renamed into a quarantine on its own file system,
or its permissions are changed, so it is whole at every moment and can be put back exactly.
"""
