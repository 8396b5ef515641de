from tests.sandbox.conftest import coder, setenv, stack

__all__ = ["coder", "setenv", "stack"]
