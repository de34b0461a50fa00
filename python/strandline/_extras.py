"""The heavy libraries, which are optional and imported only when they are needed."""

import sys
from importlib.util import find_spec


def require(library: str) -> None:
    """Names the extra to install, if a library that is about to be imported is missing."""
    if find_spec(library) is None:
        advice = f"this needs {library}: pip install 'strandline[{library}]'"
        raise ModuleNotFoundError(advice, name=library)


def is_a(thing: object, library: str, *classes: str) -> bool:
    """`isinstance` without the import: nothing comes from a library that is not loaded."""
    module = sys.modules.get(library)
    return module is not None and isinstance(thing, tuple(getattr(module, c) for c in classes))
