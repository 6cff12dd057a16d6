"""Files for other programs and for people: NEXUS, Newick, and tables of results."""
