"""The phone in the browser that `trailtext serve` shows. It is never deployed."""
