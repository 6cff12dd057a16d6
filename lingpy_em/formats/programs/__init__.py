"""The files of the field's own programs. Each becomes a sheet with a row for each word."""
