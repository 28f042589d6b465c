APLIKANT = cargo run --release --locked --quiet --

.PHONY: sample dataset build test test-browser test-slurm bench schemas sample-pdfs

# Builds the program and runs the made-up sample through every stage, to a report.
sample: build
	$(APLIKANT) run sample

# Fetches what is new from the Ministry, ISAP and the courts, and builds the tables.
dataset: build
	$(APLIKANT) run dataset

build:
	cargo build --release --locked

# The real-data tests run when APLIKANT_TESTDATA names their folder, and show as ignored otherwise.
test:
	cargo test --locked $(if $(APLIKANT_TESTDATA),-- --include-ignored --skip opt_in::)

# Needs chromium and chromium-driver.
test-browser:
	cargo test --locked --test it opt_in::browser -- --ignored

# Needs slurm-wlm and munge.
test-slurm:
	cargo test --locked --test it opt_in::slurm -- --ignored

# Needs APLIKANT_TESTDATA, pdftotext and Python 3.
bench: build
	benches/speed.sh target/release/aplikant
	benches/rulings.sh target/release/aplikant
	benches/eval.py target/release/aplikant

# Rewrites schemas/ and docs/tables.md from the declarations in src/tables.
schemas:
	APLIKANT_REGENERATE=1 cargo test --locked --lib generated_files_are_current

# Needs typst.
sample-pdfs:
	for name in act questions key; do typst compile --ignore-system-fonts pipelines/sample/$$name.typ || exit; done
