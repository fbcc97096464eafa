"""Builds a C client outside the checkout, in each way that a user can get Reprise."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["BUILD"])
ADAPTER = "libur_adapter_opencl.so.0"
# What a stock Unified Runtime puts in a prefix.
STOCK_FILES = ["bin/urinfo", "include/ur_api.h", "lib/libur_loader.so.0", f"lib/{ADAPTER}"]


def run(*command, **variables):
    done = subprocess.run(
        command,
        env=os.environ | variables,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode != 0:
        raise AssertionError(f"{shlex.join(map(str, command))} failed:\n{done.stdout}")
    return done.stdout


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class ClientTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.source = shutil.copytree(Path(__file__).with_name("client"), self.folder / "client")
        self.build = self.folder / "build"

    def build_client(self, *options):
        run("cmake", "-S", self.source, "-B", self.build, *options)
        run("cmake", "--build", self.build)
        return self.build / "client"

    def assert_replays(self, client, libraries, **variables):
        expected = f"replayed 3 times\nUR_RESULT_SUCCESS from {libraries / ADAPTER}\n"
        self.assertEqual(run(client, **variables), expected)

    def assert_tools_work(self, prefix):
        loaded = f"opencl: loaded ({prefix}/lib/reprise/lib/{ADAPTER})"
        self.assertIn(loaded, run(prefix / "bin/reprise-urinfo"))
        maps = run(prefix / "bin/reprise-run", "cat", "/proc/self/maps")
        self.assertIn(f"{prefix}/lib/reprise/lib/libur_loader.so.0", maps)


class InstalledPrefix(ClientTest):
    def install_and_move(self, name):
        run("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / name)

    def test_find_package_and_the_tools_work_after_a_move_to_a_path_with_a_space(self):
        prefix = self.install_and_move("my prefix")
        client = self.build_client(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assert_replays(client, prefix / "lib/reprise/lib")
        self.assert_tools_work(prefix)

    def test_pkg_config_gives_a_client_that_another_loader_on_the_path_does_not_capture(self):
        prefix, client = self.install_and_move("moved"), self.folder / "replay"
        flags = run(
            "pkg-config", "--cflags", "--libs", "reprise", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig"
        )
        run(os.environ["CC"], *self.source.glob("*.c"), *shlex.split(flags), "-o", client)
        (self.folder / "libur_loader.so.0").write_text("another loader")
        self.assert_replays(client, prefix / "lib/reprise/lib", LD_LIBRARY_PATH=str(self.folder))

    def test_all_that_the_installed_pages_link_to_is_installed(self):
        pages = list(self.install_and_move("moved").glob("share/doc/reprise/**/*.md"))
        links = [
            page.parent / target
            for page in pages
            for target in re.findall(r"\]\(([^):#]+)[)#]", page.read_text())
        ]
        self.assertGreater(len(links), len(pages))
        self.assertEqual([link for link in links if not link.exists()], [])

    def test_installing_leaves_a_stock_runtime_alone(self):
        prefix = self.folder / "shared"
        for name in STOCK_FILES:
            (prefix / name).parent.mkdir(parents=True, exist_ok=True)
            (prefix / name).write_text("stock")
        run("cmake", "--install", BUILD, "--prefix", prefix)
        self.assertEqual({(prefix / name).read_text() for name in STOCK_FILES}, {"stock"})
        others = {name for name in files_in(prefix) if "reprise" not in name.lower()}
        self.assertEqual(others, set(STOCK_FILES))

    def test_no_installed_library_or_build_file_points_into_the_checkout(self):
        prefix = self.install_and_move("moved")
        text = run("readelf", "-d", *(prefix / "lib/reprise").glob("*/*"))
        for file in [*prefix.glob("lib/cmake/Reprise/*"), prefix / "lib/pkgconfig/reprise.pc"]:
            text += file.read_text()
        for folder in (ROOT, BUILD):
            self.assertNotIn(f"{folder}/", text)


class Packages(ClientTest):
    def pack(self, generator, pattern):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder)
        (package,) = self.folder.glob(pattern)
        return package

    def test_the_unpacked_deb_works_and_depends_on_no_gpu_driver(self):
        package = self.pack("DEB", "reprise_*.deb")
        needs = run("dpkg-deb", "--field", package, "Depends")
        self.assertRegex(needs, r"^libc6 [^,]*$")
        self.assertNotRegex(needs, "cuda|nvidia|hip|libze")
        run("dpkg-deb", "--extract", package, self.folder / "root")
        prefix = self.folder / "root/usr"
        client = self.build_client(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assert_replays(client, prefix / "lib/reprise/lib")
        self.assert_tools_work(prefix)

    def test_the_tarball_holds_one_folder_that_works_in_place(self):
        (self.folder / "root").mkdir()
        run("tar", "-xf", self.pack("TGZ", "reprise-*.tar.gz"), "-C", self.folder / "root")
        (prefix,) = (self.folder / "root").iterdir()
        self.assert_tools_work(prefix)
        self.assertIn("LLVM Exceptions", (prefix / "share/doc/reprise/LICENSE").read_text())


class ExampleAdapter(ClientTest):
    def test_it_builds_from_the_installed_files_and_passes_the_installed_suite(self):
        prefix = self.folder / "my prefix"
        run("cmake", "--install", BUILD, "--prefix", prefix)
        self.source = prefix / "share/reprise/examples/adapter"
        self.build_client(f"-DCMAKE_PREFIX_PATH={prefix}")
        output = run(
            prefix / "bin/reprise-conformance",
            "--gtest_brief=1",
            f"--kernels={self.build}/test_kernels.so",
            UR_ADAPTERS_FORCE_LOAD=f"{self.build}/libur_adapter_example.so",
            ONEAPI_DEVICE_SELECTOR="",
        )
        self.assertIn("Device0: Example host device", output)
        kept = re.search(r"Rules on Device0: (\d+) kept, 0 broken", output)
        self.assertGreaterEqual(int(kept[1]), 70, output)


class FetchContent(ClientTest):
    def publish(self):
        """A repository of the files as they are now, committed or not."""
        repository = self.folder / "reprise"
        for name in ("cmake", "include", "scripts", "source"):
            shutil.copytree(ROOT / name, repository / name)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        for step in ("init -b main", "add .", "commit --no-gpg-sign --no-verify -m Publish"):
            run(*git, *step.split())
        return repository.as_uri()

    def test_a_fetched_reprise_builds_for_the_client_and_leaves_its_settings_alone(self):
        # Compiling an adapter again takes minutes, so by default the client borrows this build's.
        whole = os.environ.get("REPRISE_TEST_FETCH_ADAPTER")
        adapters = "opencl" if whole else "none"
        client = self.build_client(
            f"-DREPRISE_URL={self.publish()}", f"-DREPRISE_ADAPTERS={adapters}"
        )
        libraries = self.build / "_deps/reprise-build/lib"
        if not whole:
            shutil.copy(BUILD / "lib" / ADAPTER, libraries)
        self.assert_replays(client, libraries)

        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.build / "CMakeCache.txt").read_text())
        run("cmake", "--install", self.build, "--prefix", self.folder / "installed")
        self.assertFalse((self.folder / "installed").exists())

        run("cmake", self.build, "-DREPRISE_ADAPTERS= OpenCL ", f"--graphviz={self.folder}/targets")
        self.assertIn("ur_adapter_opencl", (self.folder / "targets").read_text())
        with self.assertRaisesRegex(AssertionError, "REPRISE_ADAPTERS names 'metal'"):
            run("cmake", self.build, "-DREPRISE_ADAPTERS=opencl,metal")


if __name__ == "__main__":
    unittest.main()
