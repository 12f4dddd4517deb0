"""What only earlier editions of lesson 2 use."""
