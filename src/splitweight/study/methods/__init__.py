"""The methods that a config adds: what each is, how it is called, and how it is scored."""
