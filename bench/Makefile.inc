# Benchmarks are built only on demand. docs/performance.md explains their variables.
EXTRA_PROGRAMS += %D%/make-data %D%/peak
%C%_make_data_SOURCES = %D%/make_data.c
%C%_peak_SOURCES = %D%/peak.c

EXTRA_DIST += %D%/harness %D%/races %D%/ruff.toml %D%/speed.py

# Make exports the variables of its command line, so the shell can pass them on with any quotes in
# them intact.
bench_tools = genpipe$(EXEEXT) %D%/make-data$(EXEEXT) %D%/peak$(EXEEXT)
bench_python = PATH="$(abs_builddir):$(abs_builddir)/%D%:$$PATH" python3 -B
bench_data = --data "$${DATA:-%D%/data}"

.PHONY: bench-speed
bench-speed: $(bench_tools)
	@$(bench_python) $(srcdir)/%D%/speed.py $(bench_data) \
		$${ONLY:+--only "$$ONLY"} $${SIZE:+--size "$$SIZE"} $${RUNS:+--runs "$$RUNS"}
