"""Finding and reading configs."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mmengine.config import Config
from mmengine.utils import import_modules_from_strings

from cadvision.engine.catalog import CONFIGS, config_names
from cadvision.errors import CadvisionError, UsageError


def load_config(name_or_path: str | Path) -> Config:
    """Read a config file, or the package's config of that name. Reading a config runs it."""
    path = CONFIGS / f"{name_or_path}.py" if name_or_path in config_names() else Path(name_or_path)
    if not path.is_file():
        raise CadvisionError(
            f"{path}: no such model or config file. The models are {', '.join(config_names())}."
        )
    if path.suffix in (".pth", ".safetensors"):
        raise UsageError(
            f"{path}: holds weights, not a config. Give it as --weights, or after the config in `test`."
        )
    os.environ["CADVISION_CONFIGS"] = CONFIGS.as_posix()  # for `_base_`, wherever the package is installed
    try:
        cfg = Config.fromfile(path, import_custom_modules=False, lazy_import=False)
        if "custom_imports" in cfg:
            sys.path += [
                str(folder) for folder in (path.resolve().parent, Path.cwd()) if str(folder) not in sys.path
            ]
            import_modules_from_strings(**cfg.custom_imports)
    except Exception as error:
        raise CadvisionError(
            f"{path}: the config cannot be read ({type(error).__name__}: {error})."
        ) from error
    return cfg


@contextmanager
def explaining_mistakes(cfg: Config) -> Iterator[None]:
    """Blame the config for an unknown ``type`` or argument. Faults inside a part keep their traceback."""
    try:
        yield
    except CadvisionError as error:
        # A data loader's worker sends its fault with its traceback in the message.
        if "in DataLoader worker process" not in str(error):
            raise
        raise type(error)(str(error).rpartition(f"{type(error).__name__}: ")[2].strip()) from error
    except (KeyError, TypeError) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        passed_on = "keyword argument" in str(error) and "mmengine" in Path(place.filename).parts
        if not (passed_on or place.name in ("build_from_cfg", "build_dataloader")):
            raise
        cause = str(error.args[0]).split(". ")[0]
        raise UsageError(
            f"{cfg.filename}: {cause}. Check the spelling, and list your own modules in custom_imports."
        ) from error


def require(cfg: Config, *keys: str) -> None:
    if missing := [key for key in keys if cfg.get(key) is None]:
        raise CadvisionError(
            f"{cfg.filename}: the config lacks {', '.join(missing)}. Inherit from a whole config."
        )
