"""``python convert.py SOURCE.dwg TARGET.dxf``, in a process of its own: a damaged file can crash or hang it.

Prints JSON: whether damaged objects were passed over, and the entities that the library cannot convert.
"""

import json
import sys
from collections import Counter
from typing import Any

from acadsharp.native import NativeError, NativeRuntime

_UNKNOWN = ("ACadSharp.Entities.UnknownEntity", "ACadSharp.Entities.ProxyEntity")


def _read(runtime: NativeRuntime, source: str, past_damage: bool) -> Any:
    reader = runtime.type("ACadSharp.IO.DwgReader")(source)
    reader.Configuration.Failsafe = past_damage
    reader.Configuration.KeepUnknownEntities = True
    return reader.Read()


def _unknown(document: Any) -> Counter[str]:
    """Looking at every entity is slow, so that is done only if the file declares a class of an add-on's."""
    if not any(kind.IsAnEntity and not kind.CppClassName.startswith("AcDb") for kind in document.Classes):
        return Counter()
    entities = (entity for block in document.BlockRecords for entity in block.Entities)
    return Counter(entity.DxfClass.DxfName for entity in entities if entity.type_name in _UNKNOWN)


def convert(source: str, target: str) -> dict[str, Any]:
    runtime, damaged = NativeRuntime(), False
    try:
        document = _read(runtime, source, past_damage=False)
    except NativeError:
        document, damaged = _read(runtime, source, past_damage=True), True
    runtime.type("ACadSharp.IO.DxfWriter").Write(target, document)
    return {"damaged": damaged, "unknown": _unknown(document)}


if __name__ == "__main__":
    print(json.dumps(convert(*sys.argv[1:])))
