"""Scripts for authors of the course."""
