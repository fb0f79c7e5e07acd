"""Ships the top-level ``configs/`` folder inside the wheel, as ``cadvision.configs``."""

from setuptools import find_namespace_packages, setup

code = find_namespace_packages(include=["cadvision", "cadvision.*"], exclude=["*.__pycache__"])
configs = [
    f"cadvision.configs.{name}" for name in find_namespace_packages("configs", exclude=["*__pycache__"])
]

setup(
    packages=[*code, "cadvision.configs", *configs],
    package_dir={"cadvision": "cadvision", "cadvision.configs": "configs"},
    package_data={"": ["*.safetensors", "*.yaml", "*.html", "*.css", "*.js", "py.typed"]},
)
