"""What cognate sets say of a family's past: characters and trees."""
