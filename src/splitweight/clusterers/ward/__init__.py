"""Ward's linkage, exact and in linear memory."""
