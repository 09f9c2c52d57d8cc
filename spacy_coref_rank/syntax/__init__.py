"""Words, dependencies and constituency trees as arrays."""
