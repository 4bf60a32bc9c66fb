PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: learn site serve test matrix gpu-test lint browser bench
# Two installs at once would spoil the venv that they share.
.NOTPARALLEL:

site: .venv/.site
	$(BIN)/tfguide build --device cpu

learn: .venv/.site
	$(BIN)/tfguide learn

serve: .venv/.site
	$(BIN)/tfguide serve

# The tests start tfguide thousands of times, and under PYTHONDONTWRITEBYTECODE each start would
# compile it again.
COMPILE := $(BIN)/python -m compileall -q tfguide
TESTS := $(BIN)/pytest tests --ignore tests/gpu --numprocesses 2 --dist worksteal

# The tests of the site start from the records, so that each worker need not run the course again.
COURSE := $(BIN)/pytest snippets docs exercises --device cpu --record

# The capstone's last two stages train for as long as half of the lessons.
SKIPPED := --ignore-glob '*/capstone_[34].py'
test: lint
	$(COMPILE)
	$(COURSE) $(SKIPPED)
	$(TESTS) -m "not matrix"

# The weekly workflow tries more seeds, on every lesson.
QUICK_LESSONS := fibonacci cubic backprop

# What differs between machines, as far as a CPU can show it. Whether oneDNN is on by default depends
# on the CPU. The XLA flag has Keras compile as it does with a GPU, except after `make_repeatable`.
HARDWARE_SETTINGS := TF_ENABLE_ONEDNN_OPTS=0 TF_ENABLE_ONEDNN_OPTS=1 TF_XLA_FLAGS=--tf_xla_enable_xla_devices

# All that `make test` leaves out: see tests/matrix.py. The runs under each setting save no records.
matrix: .venv/.dev
	$(COMPILE)
	$(COURSE) --stale
	$(TESTS) -m matrix
	$(BIN)/pytest $(QUICK_LESSONS:%=snippets/%.py) --device cpu --seeds 3
	for setting in $(HARDWARE_SETTINGS); do \
	  echo "$$setting"; \
	  env "$$setting" $(BIN)/pytest snippets docs exercises --device cpu || exit; \
	done

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/deptry tfguide
	$(BIN)/lint-imports --no-cache
	@$(call optional,npm,npm install --no-package-lock --silent && npx tsc)
	@$(call optional,actionlint,actionlint)

# Without a GPU the tests would all skip, so nvidia-smi fails first.
gpu-test: .venv-gpu/.ready
	nvidia-smi -L
	.venv-gpu/bin/pytest tests/gpu -rs

# For the browser tests, where there is no chromium on PATH.
browser: .venv/.dev
	$(BIN)/playwright install chromium

bench: .venv-bench/.ready
	.venv-bench/bin/python -m compileall -q tfguide
	.venv-bench/bin/python -m bench $(SECTIONS)

optional = if command -v $(1) >/dev/null; then echo "$(2)"; $(2); else echo "skipped, as $(1) is not installed: $(2)"; fi

# Installs $(1) in the target's folder. A venv is marked as unfinished until its first install has
# worked, so that a try after a failure or Ctrl-C starts afresh, with the PYTHON of that try.
define install
@set -e; \
if [ -x $(@D)/bin/python ] && [ ! -e $(@D)/.unfinished ]; then \
  $(@D)/bin/python scripts/check_python.py $(@D); \
elif $(PYTHON) -c "" 2>/dev/null; then \
  $(PYTHON) scripts/check_python.py; \
  rm -rf $(@D); mkdir $(@D); touch $(@D)/.unfinished; \
  echo "$(PYTHON) -m venv $(@D)"; $(PYTHON) -m venv $(@D); \
else \
  echo "Cannot run '$(PYTHON)': install that Python, or run make again with PYTHON=/path/to/one." >&2; \
  exit 1; \
fi
$(@D)/bin/python -m pip install --quiet --constraint constraints.txt $(1)
@rm -f $(@D)/.unfinished
@touch $@
endef

# In a variable, as `call` would split its argument at the comma.
FOR_SITE := --editable ".[tensorflow,lessons,learn]"

.venv/.site: .python-version pyproject.toml constraints.txt
	$(call install,$(FOR_SITE))

.venv/.dev: .python-version pyproject.toml constraints.txt
	$(call install,--editable ".[dev]")
	@touch .venv/.site

WITH_CUDA := --editable ".[dev,gpu]" "jax[cuda12]"

.venv-gpu/.ready: .python-version pyproject.toml constraints.txt
	$(call install,$(WITH_CUDA))

.venv-bench/.ready: .python-version pyproject.toml constraints.txt bench/requirements.txt
	$(call install,$(FOR_SITE) --requirement bench/requirements.txt)
