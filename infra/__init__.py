"""Where TrailText runs: on AWS, on this computer, and from the command line."""
