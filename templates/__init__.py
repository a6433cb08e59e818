"""Report templates and CSS, installed as `impreg.templates`."""
