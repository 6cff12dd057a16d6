"""The editor: the report's page, on a local server, over a `Project`.

launch -> server -> session: either an `Opening` (which files, and how to read them), or a `Desk`
desk: the project, with the `Journal` of its decisions and the `WorkFolder` that holds both
background: saves the output, and counts and reconstructs while the linguist goes on
"""
