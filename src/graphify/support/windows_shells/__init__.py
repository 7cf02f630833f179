"""Read PowerShell and cmd scripts into the commands of `shell.py`, so that each check is written once."""
