"""The parts of `bench.render`: its scenes, and the workers that it times."""
