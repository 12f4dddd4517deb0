"""Names that have left lesson 5's model."""
