"""Finding and reading configs."""

import sys
from pathlib import Path

from mmengine.config import Config
from mmengine.utils import import_modules_from_strings

from cadvision.engine.catalog import CONFIGS, config_names
from cadvision.errors import CadvisionError


def load_config(name_or_path: str | Path) -> Config:
    """Read a config file, or the package's config of that name. Reading a config runs it."""
    path = CONFIGS / f"{name_or_path}.py" if name_or_path in config_names() else Path(name_or_path)
    if not path.is_file():
        raise CadvisionError(
            f"{path}: no such model or config file. The models are {', '.join(config_names())}."
        )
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
