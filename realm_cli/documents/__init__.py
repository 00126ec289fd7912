"""From a folder to passages that know their place in their file."""
