"""The calls that the review page makes on its own socket."""
