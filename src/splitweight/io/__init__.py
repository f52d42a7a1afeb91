"""Users' files in and out: text, names, NEXUS, tables, and results that appear only when whole."""
