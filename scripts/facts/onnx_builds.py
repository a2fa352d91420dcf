"""Installs builds of onnx and ONNX Runtime, and has them load models. Installations and answers are cached."""

import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from onnx_ask import Json

HERE = Path(__file__).resolve().parent
CACHE = Path(
    os.environ.get("UNKNOT_RELEASES") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "unknot"
)
BROWSER_VULKAN = "/usr/lib/chromium"  # where Debian's Chromium keeps its Vulkan loader


def installed(name: str, install: Callable[[Path], object]) -> Path:
    prefix = CACHE / name
    if not (prefix / ".complete").exists():
        print(f"installing {name}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        install(prefix)
        (prefix / ".complete").touch()
    return prefix


def conda(command: str, prefix: Path, *words: str) -> None:
    program = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if not program:
        sys.exit("The releases come from conda-forge. Install micromamba, then try again.")
    options = ["--yes", "--quiet", "--prefix", str(prefix), "--override-channels", "-c", "conda-forge"]
    subprocess.run([program, command, *options, *words], check=True, env=os.environ | {"CONDA_OVERRIDE_CUDA": "12.9"})


def write_cuda_stubs(prefix: Path) -> None:
    """Libraries in which each function that the provider names does nothing, but for those of cuda_stubs.c."""
    provider = next(prefix.rglob("libonnxruntime_providers_cuda.so"))
    source = (HERE / "cuda_stubs.c").read_text()
    words = subprocess.check_output(["strings", "-a", "-n", "6", provider], text=True).split("\n")
    call = re.compile(r"(cu|cuda|cublas|cudnn|cufft|curand|cusparse|nvrtc|__cuda)[A-Z]\w+")
    names = {it for it in words if call.fullmatch(it)} - set(re.findall(r"\w+", source))
    libraries = {it for it in words if re.fullmatch(r"lib(cu|nv)[A-Za-z]*\.so\.\d+", it)}
    folder = prefix / "stubs"
    folder.mkdir()
    (folder / "stubs.c").write_text(source + "".join(f"long {it}(void) {{ return 0; }}\n" for it in sorted(names)))
    subprocess.run(["cc", "-w", "-c", "-fPIC", "stubs.c"], cwd=folder, check=True)
    for library in libraries | {"libcuda.so.1", "libcudnn.so.9", "libcufft.so.11"}:
        (folder / "versions").write_text(f"{library} {{ global: *; }};")
        linker = f"-Wl,-soname,{library},--version-script=versions"
        subprocess.run(["cc", "-shared", "-o", library, "stubs.o", linker], cwd=folder, check=True)
        shutil.copy(folder / library, folder / library.rpartition(".")[0])


@dataclass(frozen=True)
class Build:
    """A package from conda-forge, which has `needs`, or from npm, which has a `bundle`."""

    package: str
    version: str
    provider: str = "cpu"
    needs: tuple[str, ...] = ()
    bundle: str = ""

    @property
    def minor(self) -> int:
        return int(self.version.split(".")[1])

    def __str__(self) -> str:
        return "-".join(filter(None, [self.package, self.version, self.bundle, self.provider]))

    def install(self, prefix: Path) -> None:
        if self.bundle:
            options = ["--silent", "--ignore-scripts", "--prefix", str(prefix)]
            subprocess.run(["npm", "install", *options, f"{self.package}@{self.version}"], check=True)
        elif self.package == "onnxruntime-cuda":
            conda("create", prefix, *self.needs, "numpy", "protobuf", "python-flatbuffers", "packaging", "libstdcxx")
            conda("install", prefix, "--no-deps", f"onnxruntime={self.version}=*cuda*")
            write_cuda_stubs(prefix)
        else:
            variant = "=*cpu*" if self.package == "onnxruntime" else ""
            conda("create", prefix, f"{self.package}={self.version}{variant}", *self.needs)

    def prefix(self) -> Path:
        """Where it is installed, which happens at the first call."""
        return installed(f"{self.package}-{self.version}", self.install)

    def start(self, arguments: Sequence[str], **streams: Any) -> subprocess.Popen[str]:
        prefix, environment = self.prefix(), dict(os.environ)
        command: list[str | Path] = [prefix / "bin/python", HERE / "onnx_ask.py", *arguments]
        if self.bundle:
            provider = "wasm" if self.bundle != "node" and self.provider == "cpu" else self.provider
            command = ["node", HERE / "onnx_load.cjs", prefix / "node_modules" / self.package, self.bundle, provider]
        if self.package == "onnxruntime-cuda":
            environment["LD_LIBRARY_PATH"] = str(prefix / "stubs")
        elif (self.bundle, self.provider) == ("node", "webgpu"):
            driver = next(installed("vulkan", lambda it: conda("create", it, "mesa-lavapipe")).rglob("lvp_icd*.json"))
            environment |= {"VK_ICD_FILENAMES": str(driver), "LD_LIBRARY_PATH": BROWSER_VULKAN}
        return subprocess.Popen(command, env=environment, text=True, stdout=subprocess.PIPE, **streams)

    def listing(self, functions: Sequence[str] = ()) -> Json:
        """What the Python package says of itself."""
        question = hashlib.sha256((HERE / "onnx_ask.py").read_bytes() + " ".join(functions).encode()).hexdigest()
        path = CACHE / "answers" / f"{self}-{question[:12]}.json"
        if not path.exists():
            print(f"listing {self}", file=sys.stderr)
            text, _ = self.start(["onnx" if self.package == "onnx" else "onnxruntime", *functions]).communicate()
            json.loads(text)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        answer: Json = json.loads(path.read_text())
        return answer


@dataclass(frozen=True)
class Reply:
    error: str  # empty if the model loads
    lacking: frozenset[str]  # the nodes for which a GPU provider found no kernel
    copied: frozenset[str]  # the values that it copies


class Loader:
    """Asks one build, which is started only for a model that it has not answered before."""

    def __init__(self, build: Build) -> None:
        self.build, self.path = build, CACHE / "answers" / f"{build}.json"
        self.known: dict[str, list[Any]] = json.loads(self.path.read_text()) if self.path.exists() else {}
        self.process: subprocess.Popen[str] | None = None
        self.log: IO[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process:
            self.process.communicate()
        if self.log:
            self.log.close()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(json.dumps(self.known))

    def exchange(self, requests: Sequence[Json]) -> tuple[list[str], str]:
        """The errors of the requests, up to one that ends the process, and what was logged."""
        if not self.log:
            print(f"asking {self.build}", file=sys.stderr)
            self.log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        if not self.process:
            self.process = self.build.start(["load", self.build.provider], stdin=subprocess.PIPE, stderr=self.log)
        assert self.process.stdin and self.process.stdout
        self.log.seek(0)
        self.log.truncate()
        print(json.dumps(requests), file=self.process.stdin, flush=True)
        errors = []
        for line in self.process.stdout:
            if line == "done\n":
                break
            if line.startswith("error "):
                errors.append(json.loads(line[len("error ") :]))
        else:
            if self.process.wait() > 0:  # it gave up, where a crash is a signal
                self.log.seek(0)
                sys.exit(f"{self.build} failed: {self.log.read().decode(errors='replace')[-2000:]}")
            self.process = None
            errors.append("crashed")
        self.log.seek(0)
        return errors, self.log.read().decode(errors="replace")

    def load_all(self, models: Sequence[bytes], feeds: Sequence[str] = (), kinds: Sequence[str] = ()) -> list[Reply]:
        """A model with a feed is also run, with a tensor of that type as x.

        Starting again is slow, so once a model has ended the process, the others of its kind are taken to do so too.
        """
        requests = [{"model": base64.b64encode(it).decode()} for it in models]
        for request, feed in zip(requests, feeds, strict=False):
            request["feed"] = feed
        keys = [hashlib.sha256(json.dumps(it).encode()).hexdigest()[:16] for it in requests]
        left = list({key: it for key, it in zip(keys, requests, strict=True) if key not in self.known}.items())
        size = 1000 if self.build.provider == "cpu" else 1  # a log is that of one model
        while left:
            errors, log = self.exchange([it for _, it in left[:size]])
            lacking = re.findall(r"not found in registries for Op type: \w+ node name: (\w+)", log)
            copied = re.findall(r"Add Memcpy\w+ (?:after|before) (\w+)", log)
            for (key, _), error in zip(left, errors, strict=False):
                self.known[key] = [error[:500], sorted(set(lacking)), sorted(set(copied))]
            if errors[-1] == "crashed" and kinds:
                kind = kinds[keys.index(left[len(errors) - 1][0])]
                for key in (key for key, other in zip(keys, kinds, strict=True) if other == kind):
                    self.known.setdefault(key, ["crashed", [], []])
            left = [it for it in left if it[0] not in self.known]
        return [Reply(self.known[it][0], frozenset(self.known[it][1]), frozenset(self.known[it][2])) for it in keys]

    def load(self, model: bytes) -> Reply:
        return self.load_all([model])[0]
