"""What the neural systems share: hardware, the training loop and beam search."""
