"""A module for each kind of experiment; `study.kinds` says what one must define.

Those that start with an underscore are helpers.
"""
