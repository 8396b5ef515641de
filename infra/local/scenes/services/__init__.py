"""One stand-in for each upstream, as strict about requests as the real service."""
