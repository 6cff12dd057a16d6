"""Whether two languages resemble each other more than by chance, and the groups that follow."""
