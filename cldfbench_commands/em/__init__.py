"""The commands, as `lingpy-em detect` and as `cldfbench em.detect`.

cldfbench takes each module here for a command, and imports them all on every call. So shared code
is in a folder, and `lingpy_em`, which takes a second to import, is imported inside `run`.
"""
