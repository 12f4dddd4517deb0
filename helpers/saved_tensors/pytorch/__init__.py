"""What PyTorch keeps for a backward pass. PyTorch itself is imported only when it is used."""
