"""What any part needs: errors, files, limits, settings, and workers to spread the work over."""
