"""The hooks, and finding the files and packages that implement them."""
