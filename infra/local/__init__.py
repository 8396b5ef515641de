"""The whole service on loopback: moto, a carrier, a function router and scenes."""
