"""One typed contract per tool, and the means to call them."""
