"""The LLVM plumbing below the passes: vectors of 16 numbers, and matrix products made of them."""
