"""A comparative study for print: its parts as blocks of a document, and a writer for each format.

The parts are views of the history. They choose, count and word its findings, and find nothing.
"""
