"""What only the earlier editions of lesson 1 use."""
