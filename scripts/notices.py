"""Prints the licence notices of all that a wheel links, from Cargo's dependency graph and each crate's own files.

`make notices` stores them in python/NOTICES.txt, and a test fails while that file differs.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
BINDINGS = ROOT / "python" / "bindings" / "Cargo.toml"
# Those that wheels are built for.
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "x86_64-apple-darwin", "aarch64-apple-darwin"]
NOTICE = re.compile(r"(licen[cs]e|unlicense|copying|copyright|notice|ofl)", re.IGNORECASE)
RULE = "=" * 100

HEAD = """\
Notices for boundcheck's wheel. Written by scripts/notices.py: run `make notices` after a change of dependencies.

boundcheck's own source is under the MIT licence, in the file LICENSE. The native module also holds the code below.

{libraries}, and the crates rug and gmp-mpfr-sys, are linked statically. They are under the GNU Lesser General
Public License, version 3 or later. Its text, and that of the GNU General Public License, are below. GMP and MPFR are
copyright the Free Software Foundation, Inc. Their source, unchanged, is in the crate gmp-mpfr-sys.

You may change these libraries and link boundcheck with your versions. Take boundcheck's source distribution of the
same version, point Cargo to your copy of the crate with a [patch.crates-io] table in Cargo.toml, and run
`cargo update --workspace` and `pip install .` there.

Rust's standard library is copyright the Rust Project Developers, under the MIT licence or the Apache License 2.0.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked", f"--manifest-path={BINDINGS}"], text=True)


def linked_crates() -> list[dict[str, Any]]:
    """Build scripts, macros and tests put no code of their own into the module."""
    options = ["--edges=normal,no-proc-macro", "--prefix=none", *(f"--target={target}" for target in TARGETS)]
    linked = {tuple(line.split()[:2]) for line in cargo("tree", *options).splitlines()}
    metadata = cargo("metadata", "--format-version=1", *(f"--filter-platform={target}" for target in TARGETS))
    crates = [own for own in json.loads(metadata)["packages"] if (own["name"], f"v{own['version']}") in linked]
    return sorted((own for own in crates if own["source"]), key=lambda own: (own["name"], own["version"]))


def texts_of(crate: dict[str, Any]) -> list[str]:
    folder = Path(crate["manifest_path"]).parent
    found = [path for path in folder.iterdir() if NOTICE.match(path.name)]
    found += [folder / crate["license_file"]] if crate["license_file"] else []
    files = {file for path in found for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file()}
    lines = (file.read_text(encoding="utf-8", errors="replace").splitlines() for file in sorted(files))
    return ["\n".join(line.rstrip() for line in own).strip("\n") for own in lines]


def notices() -> str:
    crates = linked_crates()
    listing, holders = [], defaultdict(list)
    texts: dict[str, str] = {}
    for crate in crates:
        name, own = f"{crate['name']} {crate['version']}", texts_of(crate)
        listing.append(f"{name}: {crate['license'] or 'see its file below'}")
        if not own:
            # Other crates bring the standard texts of these two.
            if not re.search("MIT|Apache-2.0", crate["license"] or ""):
                sys.exit(f"{name} ships no text of its licence, {crate['license']}")
            authors = ", ".join(author.split(" <")[0] for author in crate["authors"]) or "its authors"
            listing[-1] += f". Copyright {authors}. It ships no text, and the standard one below applies."
        for text in own:
            # Texts that differ only in their layout are given once.
            words = " ".join(text.split())
            texts.setdefault(words, text)
            holders[words].append(name)
    sources = next(Path(own["manifest_path"]).parent for own in crates if own["name"] == "gmp-mpfr-sys")
    libraries = [next(sources.glob(f"{name}-*-c")).name[:-2].upper().replace("-", " ") for name in ("gmp", "mpfr")]
    parts = [HEAD.format(libraries=" and ".join(libraries)), "\n".join(listing) + "\n"]
    for words, text in texts.items():
        names = textwrap.fill(", ".join(dict.fromkeys(holders[words])), 100, break_on_hyphens=False)
        parts.append(f"{RULE}\n{names}\n{RULE}\n\n{text}\n")
    font = (ROOT / "fonts" / "LICENSE").read_text(encoding="utf-8").strip("\n")
    return "\n".join([*parts, f"{RULE}\nThe font Liberation Sans, for plots as PNG and PDF\n{RULE}\n\n{font}\n"])


if __name__ == "__main__":
    sys.stdout.buffer.write(notices().encode())
