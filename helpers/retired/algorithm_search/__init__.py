"""What only earlier editions of lesson 3 use."""
