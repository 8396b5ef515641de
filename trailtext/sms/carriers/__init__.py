"""The services that carry a reply to a phone, behind one interface."""
