"""One module per upstream, one HTTP client, and the caches in front of them."""
