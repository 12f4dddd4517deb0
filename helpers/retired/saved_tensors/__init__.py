"""What only earlier editions of lesson 5 use."""
