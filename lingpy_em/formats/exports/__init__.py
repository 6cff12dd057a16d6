"""Files for other programs and for people: NEXUS, Newick, and tables of results.

Some of them come back, so their readers are here too: trees, patterns and weights.
"""
