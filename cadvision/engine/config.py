"""Finding and reading configs."""

import sys
from pathlib import Path

from mmengine.config import Config
from mmengine.utils import import_modules_from_strings

from cadvision.errors import CadvisionError

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the configs inside the package; a checkout keeps them beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def config_names() -> list[str]:
    return sorted(path.stem for path in CONFIGS.glob("[!_]*.py"))


def load_config(name_or_path: str | Path) -> Config:
    """Read a config file, or the package's config of that name. A config is code: read only those you trust."""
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
