APLIKANT = cargo run --release --locked --quiet --

# Builds the Python package for the environment $1 in Cargo's profile $2, and installs it with pip's flags $3.
# The profile `dev` shares every compiled dependency with `make test`.
define install_wheel
rm -rf target/wheels
$1/bin/maturin build --quiet --profile $2 --interpreter $1/bin/python --auditwheel skip --compression-method stored
$1/bin/pip install --quiet --no-deps --force-reinstall $3 target/wheels/*.whl
endef

.PHONY: sample dataset build test test-browser test-python test-package test-beir test-harnesses test-slurm test-llama fuzz bench schemas sample-pdfs

# Builds the program and runs the made-up sample through every stage, to a report.
sample: build
	$(APLIKANT) run sample

# Fetches what is new from the Ministry, ISAP and the courts, and builds the tables.
dataset: build
	$(APLIKANT) run dataset

build:
	cargo build --release --locked

# The real-data tests run when APLIKANT_TESTDATA names their folder, and show as ignored otherwise.
# The unit tests compile the whole crate once more and run for seconds, so it does not pay to optimise them.
test:
	cargo test --locked --lib --config profile.dev.package.aplikant.opt-level=0
	cargo test --locked --test it $(if $(APLIKANT_TESTDATA),-- --include-ignored --skip opt_in::)
	cargo test --locked --doc

# Needs chromium and chromium-driver.
test-browser:
	cargo test --locked --test it opt_in::browser -- --ignored

# Each makes its own Python environment under target/.
test-python: target/python-readers
	APLIKANT_PYTHON=$(abspath $<)/bin/python cargo test --locked --test it opt_in::python::readers -- --ignored

# The Python package, installed from its wheel. It shares the readers' environment, which has most of what it needs.
# Its source package is not compiled, but Cargo must be able to read it.
test-package: target/python-readers
	$</bin/pip install --quiet --requirement tests/requirements/package.txt
	$(call install_wheel,$<,dev)
	$</bin/ruff check --quiet python examples src/export/harness
	$</bin/ruff format --quiet --check python examples src/export/harness
	$</bin/mypy
	$</bin/pytest --quiet
	$</bin/maturin sdist --out target/wheels
	unpacked=$$(mktemp -d) && tar -xf target/wheels/*.tar.gz -C $$unpacked --strip-components 1 && \
	  cargo fetch --locked --target host-tuple --manifest-path $$unpacked/Cargo.toml && rm -r $$unpacked

# The tasks are run without the Python package and with it, so it goes into a folder of its own.
test-harnesses: target/python-harnesses
	$(call install_wheel,$<,dev,--upgrade --target $</package)
	APLIKANT_PACKAGE=$(abspath $<)/package APLIKANT_PYTHON=$(abspath $<)/bin/python cargo test --locked --test it opt_in::python::harnesses -- --ignored

test-beir: target/python-beir
	APLIKANT_PYTHON=$(abspath $<)/bin/python cargo test --locked --test it opt_in::python::beir -- --ignored

# BEIR's loader needs only tqdm, and its other dependencies bring in PyTorch.
target/python-beir: PIP_FLAGS = --no-deps

target/python-%: tests/requirements/%.txt
	python3 -m venv $@ && $@/bin/pip install --quiet $(PIP_FLAGS) --requirement $< || { rm -rf $@; exit 1; }
	touch $@

# Needs a C++ compiler. An input that it finds belongs in .fuzz/seeds/, where `make test` runs it.
fuzz:
	cp Cargo.lock .fuzz/
	RUSTC_WRAPPER=$(abspath .fuzz/instrument) cargo build --manifest-path .fuzz/Cargo.toml --target-dir .fuzz/target
	for target in $(or $(FUZZ_TARGETS),amendments citations office pdf replies rulings statutes); do \
	  mkdir -p .fuzz/corpus/$$target .fuzz/artifacts && .fuzz/target/debug/$$target .fuzz/corpus/$$target .fuzz/seeds/$$target \
	    -artifact_prefix=.fuzz/artifacts/$$target- -max_total_time=$(or $(FUZZ_SECONDS),60) -timeout=20 || exit; \
	done

# Needs slurm-wlm and munge.
test-slurm:
	cargo test --locked --test it opt_in::slurm -- --ignored

# Needs llama-server, and APLIKANT_LLAMA_MODEL to name the GGUF file of a ChatML model. SmolLM2-135M-Instruct is enough.
test-llama:
	cargo test --locked --test it opt_in::llama -- --ignored

# Needs APLIKANT_TESTDATA, pdftotext and GNU time.
bench: build target/python-benchmarks
	$(call install_wheel,target/python-benchmarks,release)
	for name in build waits history metrics rulings search scoring grading asking; do target/python-benchmarks/bin/python -B benches/$$name.py || exit; done

# Rewrites schemas/ and docs/tables.md from the declarations in src/tables.
schemas:
	APLIKANT_REGENERATE=1 cargo test --locked --lib generated_files_are_current

# Needs typst.
sample-pdfs:
	for name in act questions key; do typst compile --ignore-system-fonts pipelines/sample/$$name.typ || exit; done
	typst compile --ignore-system-fonts --input print=amended pipelines/sample/act.typ pipelines/sample/amended-act.pdf
