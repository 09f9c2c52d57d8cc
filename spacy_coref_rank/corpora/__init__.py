"""One reader and writer per corpus format."""
