"""What the commands share. cldfbench takes no folder for a command."""
