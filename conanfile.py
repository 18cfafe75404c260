"""The Conan recipe. Building the package needs Rust and CMake; using it needs neither."""

# Conan has no type annotations.
# mypy: allow-subclassing-any

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir


class Superpix(ConanFile):
    name = "superpix"
    description = "Superpixels and supervoxels"
    license = "MIT OR Apache-2.0"
    package_type = "library"
    languages = "C"
    settings: Any = ("os", "arch", "compiler", "build_type")
    options: Any = {"shared": [False, True], "features": ["ANY"]}
    default_options = {"shared": False, "features": "full"}
    exports_sources = (
        ".cargo/*",
        "CMakeLists.txt",
        "Cargo.*",
        "LICENSE-*",
        "cmake/*",
        "include/*",
        "src/*",
        "vendor/*",
    )
    test_package_folder = "tests/conan"

    def set_version(self) -> None:
        manifest = Path(self.recipe_folder, "Cargo.toml").read_text(encoding="utf-8")
        self.version = re.findall(r'^version = "(.*)"', manifest, re.MULTILINE)[0]

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["SUPERPIX_EXAMPLES"] = False
        toolchain.cache_variables["SUPERPIX_FEATURES"] = str(self.options.features)
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        copy(self, "LICENSE-*", self.source_folder, package / "licenses", excludes="vendor/*")
        # Conan writes its own descriptions of the package.
        for folder in ("lib/cmake", "lib/pkgconfig", "share"):
            rmdir(self, package / folder)

    def package_info(self) -> None:
        self.cpp_info.libs = ["superpix"]
        if self.options.shared:
            self.cpp_info.defines = ["SPX_SHARED"]
            # Only compilers with MSVC's ABI have this setting.
            if self.settings.get_safe("compiler.runtime"):
                self.cpp_info.libs = ["superpix.dll"]
        elif self.settings.os != "Windows":
            self.cpp_info.system_libs = ["m"]
