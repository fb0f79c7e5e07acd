"""Finding and reading configs, and building from them."""

import ast
import inspect
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from mmengine.config import Config, ConfigDict
from mmengine.registry import DefaultScope, Registry
from mmengine.utils import import_modules_from_strings

from cadvision.engine.catalog import CONFIGS, config_names
from cadvision.errors import CadvisionError, UsageError

_CONFIGS_VARIABLE = "CADVISION_CONFIGS"  # for `_base_`, wherever the package is installed


def load_config(name_or_path: str | Path) -> Config:
    """Read a config file, or the package's config of that name. Reading a config runs it."""
    bundled = name_or_path in config_names()
    path = CONFIGS / f"{name_or_path}.py" if bundled else Path(name_or_path)
    if not path.is_file():
        raise CadvisionError(
            f"{path}: no such model or config file. The models are {', '.join(config_names())}."
        )
    if path.suffix in (".pth", ".safetensors"):
        raise UsageError(
            f"{path}: holds weights, not a config. Give it as --weights, or after the config in `test`."
        )
    try:
        cfg = _read_bundled(path) if bundled or path.parent == CONFIGS / "_base_" else _read_any(path)
        if "custom_imports" in cfg:
            with _beside(cfg):
                import_modules_from_strings(**cfg.custom_imports)
    except Exception as error:
        raise CadvisionError(
            f"{path}: the config cannot be read ({type(error).__name__}: {error})."
        ) from error
    return cfg


def _read_any(path: Path) -> Config:
    before = os.environ.get(_CONFIGS_VARIABLE)
    os.environ[_CONFIGS_VARIABLE] = CONFIGS.as_posix()
    try:
        return Config.fromfile(path, import_custom_modules=False, lazy_import=False)
    finally:
        del os.environ[_CONFIGS_VARIABLE]
        if before is not None:
            os.environ[_CONFIGS_VARIABLE] = before


def _read_bundled(path: Path) -> Config:
    """MMEngine reads a config through temporary files, to fill in templates. The package's own have none."""
    module = ast.parse(path.read_bytes())
    inherited: dict[str, Any] = {}
    for line in list(module.body):
        if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == "_base_":
            module.body.remove(line)
            bases = ast.literal_eval(line.value)
            for base in [bases] if isinstance(bases, str) else bases:
                inherited |= _read_bundled(path.parent / base).to_dict()
    names = {"_base_": ConfigDict(inherited)}
    exec(compile(module, path, "exec"), names)
    cfg = Config(dict(names.pop("_base_")), filename=str(path))
    own = {key: value for key, value in names.items() if not isinstance(value, FunctionType | ModuleType)}
    cfg.merge_from_dict({key: own[key] for key in own if not key.startswith("__")}, allow_list_keys=False)
    return cfg


@contextmanager
def _beside(cfg: Config) -> Iterator[None]:
    """Let a config's ``custom_imports`` be found beside it and in the current folder."""
    folders = [Path(cfg.filename or "config").resolve().parent, Path.cwd()] if "custom_imports" in cfg else []
    added = [folder for folder in dict.fromkeys(map(str, folders)) if folder not in sys.path]
    sys.path += added
    try:
        yield
    finally:
        sys.path[:] = [folder for folder in sys.path if folder not in added]


@contextmanager
def building(cfg: Config) -> Iterator[None]:
    """The surroundings in which a config's parts are built and run.

    The config is blamed for an unknown ``type`` or argument. Faults inside a part keep their traceback.
    """
    try:
        with _beside(cfg), DefaultScope.overwrite_default_scope("cadvision"):
            yield
    except CadvisionError as error:
        # A data loader's worker sends its fault with its traceback in the message.
        if "in DataLoader worker process" not in str(error):
            raise
        raise type(error)(str(error).rpartition(f"{type(error).__name__}: ")[2].strip()) from error
    except (KeyError, TypeError) as error:
        cause = str(error.args[0] if error.args else "").split(". ")[0]
        if not _names_a_mistake(cause, cfg):
            raise
        raise UsageError(
            f"{cfg.filename}: {cause}. Check the spelling, and list your own modules in custom_imports."
        ) from error


def _names_a_mistake(cause: str, cfg: Config) -> bool:
    if unexpected := re.search(r"unexpected keyword argument '(\w+)'", cause):
        return any(unexpected[1] in part for part in dicts_in(cfg.to_dict()))
    return bool(
        re.search(r'is not in the \S+ registry|must contain the key "type"|__init__\(\) missing', cause)
    )


def require(cfg: Config, *keys: str) -> None:
    if missing := [key for key in keys if cfg.get(key) is None]:
        raise CadvisionError(
            f"{cfg.filename}: the config lacks {', '.join(missing)}. Inherit from a whole config."
        )


def dicts_in(node: Any) -> Iterator[dict]:
    """Every dict in a tree of dicts and lists."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list | tuple):
        for child in node:
            yield from dicts_in(child)


def class_of(part: dict, registry: Registry) -> Any:
    """What a part's ``type`` names, or None."""
    kind = part.get("type")
    return registry.get(kind) if isinstance(kind, str) else kind


def arguments_of(part: dict, registry: Registry) -> dict[str, inspect.Parameter]:
    kind = class_of(part, registry)
    return dict(inspect.signature(kind).parameters) if kind else {}
