"""One compiled forward pass, backward pass and set of optimisers, for any depth and width."""
