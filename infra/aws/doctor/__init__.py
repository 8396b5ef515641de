"""`trailtext doctor`: what is wrong with a deployment, and how to mend it."""
