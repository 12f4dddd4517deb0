"""What each operator computes, bit for bit. Nothing here knows about compression."""
