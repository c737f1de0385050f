# The C API's functions, as lib/python/module.cpp binds them. They are private.
from collections.abc import Callable
from typing import Any

class Handle:
    owner: object

def __getattr__(name: str) -> Callable[..., Any]: ...
