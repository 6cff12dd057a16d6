"""The tables and folders of the SIGTYP 2022 shared task."""
