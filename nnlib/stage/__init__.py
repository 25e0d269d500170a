"""Results as scenes: frames that Python computes and a small canvas player draws."""
