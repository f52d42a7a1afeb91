"""The inside of the tree reader: finding trees in text, parsing and checking them."""
