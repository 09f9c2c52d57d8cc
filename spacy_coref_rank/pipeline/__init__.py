"""The spaCy components, and all that reads or writes a Doc's annotations."""
