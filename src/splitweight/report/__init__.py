"""An analysis as files, figures and a page."""
