"""What only earlier editions of lesson 4 use."""
