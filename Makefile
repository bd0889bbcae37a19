# `make demo` and `make test` need only Rust, make and a C compiler.

# PACKAGES=--workspace takes in the Python bindings too. A wheel then reuses all that the other targets have compiled.
CARGO_FLAGS := --release --locked --features quick-build $(PACKAGES)
export PYO3_BUILD_EXTENSION_MODULE := 1
BENCH := cargo bench --locked --features quick-build $(PACKAGES) --bench
BOUNDCHECK := target/release/boundcheck
# GMP's build needs m4. A missing one is unpacked here, with no need for root.
TOOLS := $(CURDIR)/target/tools
export PATH := $(PATH):$(TOOLS)/usr/bin

# Any environments that have python/requirements.txt, and benches/requirements.txt, installed will do.
VENV ?= $(CURDIR)/target/python
MATURIN := $(TOOLS)/maturin/bin/maturin
WHEELS := target/wheels
PEERS ?= $(CURDIR)/target/peers
FUZZ_SECONDS ?= 120
FUZZ_FACTOR ?= 25

.PHONY: build demo test test-report test-recorder regression baseline proved lint lint-python lint-workflow
.PHONY: wheel installed test-python bench-python stubs notices
.PHONY: bench compare compare-prove scoreboard calibration mutants fuzz fuzz-files fuzz-parsers docs m4

build: m4
	cargo build $(CARGO_FLAGS)

demo: build
	@sh examples/demo.sh $(BOUNDCHECK)

# Tests on outside data run only if BOUNDCHECK_SHARED names the folder that holds it.
test: m4
	cargo test $(CARGO_FLAGS) $(if $(BOUNDCHECK_SHARED),-- --include-ignored)

test-report: m4
	cargo test $(CARGO_FLAGS) --test browser

wheel: m4 $(MATURIN)
	rm -rf $(WHEELS)
	'$(MATURIN)' build --release --out $(WHEELS)

# Puts the wheel into the environment of the tests.
installed: wheel $(VENV)/bin/pytest
	'$(VENV)/bin/pip' install --quiet --force-reinstall --no-index $(WHEELS)/*.whl

test-python: build installed
	sh scripts/try-wheel.sh $(WHEELS)/*.whl
	BOUNDCHECK='$(CURDIR)/$(BOUNDCHECK)' '$(VENV)/bin/pytest' -q

test-recorder: installed
	'$(VENV)/bin/pytest' -q python/tests/test_recorder*.py

bench-python: installed
	'$(VENV)/bin/python' benches/python_call.py

# Rewrite the package's type stubs, after a change to a flag or a JSON field; and its notices, after one of crates.
stubs: installed
	'$(VENV)/bin/python' scripts/stubs.py > target/commands.pyi
	mv target/commands.pyi python/src/boundcheck/_commands.pyi

notices:
	mkdir -p target
	python3 scripts/notices.py > target/NOTICES.txt
	mv target/NOTICES.txt python/NOTICES.txt

# The regression test on theory.
regression: build
	$(BOUNDCHECK) verify --baseline tests/baseline.json --junit target/theory.xml

baseline: build
	$(BOUNDCHECK) verify --save-baseline target/baseline.json
	mv target/baseline.json tests/baseline.json

# Rewrites the record of what `prove` proves, which `list` shows.
proved: build
	sh scripts/record-proofs.sh $(BOUNDCHECK) > target/proved.txt
	mv target/proved.txt theorems/proved.txt

lint: m4
	cargo fmt --all --check
	rustfmt --check --edition 2024 fuzz/targets/*.rs
	cargo clippy $(CARGO_FLAGS) --all-targets --test browser --bench calibration --bench scoreboard -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc $(CARGO_FLAGS) --no-deps --document-private-items --lib

lint-python: $(VENV)/bin/pytest
	'$(VENV)/bin/ruff' check .
	'$(VENV)/bin/ruff' format --check python scripts
	'$(VENV)/bin/mypy'
	'$(VENV)/bin/mypy' --config-file= --ignore-missing-imports benches/peers.py benches/prove.py

lint-workflow:
	actionlint examples/github-workflow.yml .github/workflows/wheels.yml

$(VENV)/bin/pytest: python/requirements.txt
	python3 -m venv '$(VENV)'
	'$(VENV)/bin/pip' install --quiet --no-compile --requirement $<
	touch '$@'

$(MATURIN):
	python3 -m venv '$(TOOLS)/maturin'
	'$(TOOLS)/maturin/bin/pip' install --quiet 'maturin~=1.17'

$(PEERS)/bin/numba: benches/requirements.txt
	python3 -m venv '$(PEERS)'
	'$(PEERS)/bin/pip' install --quiet --requirement $<
	touch '$@'

bench: m4
	$(BENCH) workloads

compare: m4 $(PEERS)/bin/numba
	BOUNDCHECK_PYTHON='$(PEERS)/bin/python' $(BENCH) workloads

compare-prove: m4 $(PEERS)/bin/numba
	cargo build $(CARGO_FLAGS)
	'$(PEERS)/bin/python' benches/prove.py $(BOUNDCHECK)

scoreboard calibration: m4
	$(BENCH) $@

# Needs cargo-mutants.
mutants: m4
	cargo mutants

fuzz: fuzz-files fuzz-parsers

# The differential tests, on many more generated theorem files.
fuzz-files: m4
	BOUNDCHECK_FUZZ=$(FUZZ_FACTOR) cargo test $(CARGO_FLAGS) --lib differential:: -- --nocapture

# Needs cargo-fuzz. The crate has no unsafe code, so it does without a sanitizer, and without a nightly compiler.
fuzz-parsers: m4
	cp Cargo.lock fuzz/
	for target in formula number data part; do \
	    cargo fuzz run --sanitizer none $$target -- -max_total_time=$(FUZZ_SECONDS) -timeout=5 || exit; \
	done

# Rewrites the catalogue page, the README's plot, and the output shown in the docs.
docs: build
	sed -i '/^| theorem /,$$d' docs/catalogue.md
	$(BOUNDCHECK) list --format markdown >> docs/catalogue.md
	$(BOUNDCHECK) verify examples/missing-factor.yaml --plot docs/missing-factor.svg >/dev/null; test $$? -eq 1
	$(BOUNDCHECK) estimate --data examples/wdbc.csv --loss logistic --standardize --batch 8,32 --plot docs/estimate.svg >/dev/null
	sh examples/draw.sh $(BOUNDCHECK) docs
	TRYCMD=overwrite cargo test $(CARGO_FLAGS) --test cli docs::

m4:
	@command -v m4 >/dev/null || sh scripts/fetch-m4.sh '$(TOOLS)'
