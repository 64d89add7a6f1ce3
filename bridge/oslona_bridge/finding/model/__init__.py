"""What runs in the model's own process. Only this folder imports the libraries of the `find` extra."""
