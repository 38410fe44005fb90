# A new suite is a file in unit/ and a line here. Files in cases/ are found by name.
unit_suites = \
	%D%/unit/characters.c \
	%D%/unit/codecs.c \
	%D%/unit/compose.c \
	%D%/unit/dates.c \
	%D%/unit/delegation.c \
	%D%/unit/demand.c \
	%D%/unit/dialects.c \
	%D%/unit/examples.c \
	%D%/unit/expressions.c \
	%D%/unit/fiber.c \
	%D%/unit/generator_closing.c \
	%D%/unit/generator_depth.c \
	%D%/unit/generator_model.c \
	%D%/unit/generator_resuming.c \
	%D%/unit/generator_yield_from.c \
	%D%/unit/gzip.c \
	%D%/unit/json.c \
	%D%/unit/numbers.c \
	%D%/unit/packed.c \
	%D%/unit/parts.c \
	%D%/unit/round_trip.c \
	%D%/unit/scanner.c \
	%D%/unit/shortcuts.c \
	%D%/unit/stage_functions.c \
	%D%/unit/threads.c \
	%D%/unit/tools.c \
	%D%/unit/utf8.c \
	%D%/unit/writers.c

if HAVE_CHECK
check_PROGRAMS += %D%/run-units
%C%_run_units_SOURCES = $(unit_suites) \
	%D%/unit/cuts.c \
	%D%/unit/cuts.h \
	%D%/unit/generator_script.c \
	%D%/unit/generator_script.h \
	%D%/unit/main.c \
	%D%/unit/resize.c \
	%D%/unit/resize.h \
	%D%/unit/support.c \
	%D%/unit/support.h
%C%_run_units_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS) -Wno-conversion -Wno-pedantic
%C%_run_units_LDADD = libcore.la $(CHECK_LIBS)

# CK_RUN_SUITE=NAME runs one suite. EMULATOR runs programs that are built for another machine.
check-units: %D%/run-units$(EXEEXT)
	$(EMULATOR) %D%/run-units$(EXEEXT)

# A program of its own, since it replaces the allocator. SWEEP_ALL=1 leaves no call out.
check_PROGRAMS += %D%/run-faults
%C%_run_faults_SOURCES = \
	%D%/faults/inject.c \
	%D%/faults/inject.h \
	%D%/faults/jobs.c \
	%D%/faults/jobs.h \
	%D%/faults/outputs.c \
	%D%/faults/outputs.h \
	%D%/faults/sweeps.c \
	%D%/unit/resize.c \
	%D%/unit/cuts.c \
	%D%/unit/main.c \
	%D%/unit/support.c
%C%_run_faults_CFLAGS = $(%C%_run_units_CFLAGS)
%C%_run_faults_LDFLAGS = \
	-Wl,--wrap=mmap,--wrap=mremap,--wrap=mprotect,--wrap=munmap \
	-Wl,--wrap=open,--wrap=mkostemp,--wrap=mkdir,--wrap=pipe2,--wrap=close \
	-Wl,--wrap=stat,--wrap=fstat,--wrap=fchmod,--wrap=readlink \
	-Wl,--wrap=read,--wrap=pread,--wrap=write,--wrap=linkat,--wrap=rename \
	-Wl,--wrap=pthread_create,--wrap=pthread_join
%C%_run_faults_LDADD = $(%C%_run_units_LDADD)

check-faults: %D%/run-faults$(EXEEXT)
	$(EMULATOR) %D%/run-faults$(EXEEXT)
else
check-units check-faults:
	@echo "The unit tests need the Check library: install it and run configure again." >&2
	@exit 1
endif

check-cases: genpipe$(EXEEXT)
	CODECS="$(CODECS)" $(srcdir)/%D%/run-cases genpipe$(EXEEXT) $(srcdir)/%D%/cases/*.txt

# The manual's console blocks and the examples of help run among the sample data.
check-docs: genpipe$(EXEEXT)
	CASE_FILES=$(srcdir)/examples/data $(srcdir)/%D%/run-cases genpipe$(EXEEXT) \
		$(srcdir)/README.md $(srcdir)/docs/*.md $(srcdir)/%D%/examples.txt

check-completion: genpipe$(EXEEXT) $(bashcompletion_DATA)
	COMPLETION=$(abs_builddir)/$(bashcompletion_DATA) $(srcdir)/%D%/run-cases genpipe$(EXEEXT) \
		$(srcdir)/%D%/completion.txt

.PHONY: check-completion
EXTRA_DIST += %D%/completion.txt

# A sanitizer or an emulator maps much memory of its own, so there the cases run without bounds.
check-limits: genpipe$(EXEEXT) bench/peak$(EXEEXT)
	@case "$(CC) $(CFLAGS)" in *-fsanitize=*) export UNMEASURED=1 ;; esac; \
	test -z "$(EMULATOR)" || export UNMEASURED=1; \
	test -z "$$UNMEASURED" || echo "SKIPPED in this build: ulimit -v and the checks of peak memory"; \
	PATH="$(abs_srcdir)/%D%/limits:$(abs_builddir)/bench:$$PATH" CODECS="$(CODECS)" \
		$(srcdir)/%D%/run-cases genpipe$(EXEEXT) $(srcdir)/%D%/limits/*.txt

check-some-numbers: genpipe$(EXEEXT)
	python3 $(srcdir)/%D%/oracle.py ./genpipe$(EXEEXT) 10000

check-groups: genpipe$(EXEEXT)
	python3 $(srcdir)/%D%/groups.py ./genpipe$(EXEEXT)

# These two take minutes, and are no part of `make check`.
check-numbers: genpipe$(EXEEXT)
	python3 $(srcdir)/%D%/oracle.py ./genpipe$(EXEEXT) "$${COUNT:-1000000}" "$${SEED:-2}"

check-large: genpipe$(EXEEXT) bench/peak$(EXEEXT)
	python3 -u $(srcdir)/%D%/large.py genpipe$(EXEEXT) bench/peak$(EXEEXT) "$$ONLY"

.PHONY: check-limits check-some-numbers check-groups check-numbers check-large
EXTRA_DIST += %D%/groups.py %D%/large.py %D%/limits %D%/oracle.py

coverage:
	$(srcdir)/build-aux/coverage.sh

.PHONY: coverage
EXTRA_DIST += build-aux/coverage.sh

# The whole suite again, for AArch64 and without what is optional. It installs a cross compiler.
check-portable:
	$(srcdir)/build-aux/check-portable.sh

check-threads:
	$(srcdir)/%D%/threads/run

.PHONY: check-portable check-threads
EXTRA_DIST += build-aux/check-portable.sh %D%/missing-codecs.txt %D%/threads

check-local: check-reference check-completion
check-local: check-units check-faults check-cases check-docs check-limits check-some-numbers \
	check-groups
.PHONY: check-units check-faults check-cases check-docs

EXTRA_DIST += %D%/cases %D%/examples.txt %D%/install.sh %D%/manual.sh %D%/run-cases
