"""One replier for each kind of request: it calls the tools and returns passages."""
