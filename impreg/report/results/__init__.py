"""The numbers that a report shows, assembled once for every writer."""
