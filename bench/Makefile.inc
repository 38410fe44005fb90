# Benchmarks are built only on demand. docs/ explains their variables.
bench_programs = \
	%D%/callbacks$(EXEEXT) \
	%D%/chain$(EXEEXT) \
	%D%/composed$(EXEEXT) \
	%D%/empty$(EXEEXT) \
	%D%/generators$(EXEEXT) \
	%D%/load-libcsv$(EXEEXT) \
	%D%/make-data$(EXEEXT) \
	%D%/peak$(EXEEXT) \
	%D%/two-cells$(EXEEXT)
EXTRA_PROGRAMS += $(bench_programs)
EXTRA_DIST += %D%/harness %D%/jobs %D%/races %D%/everything.py %D%/memory.py %D%/speed.py \
	%D%/programs/generators.php %D%/programs/generators.py

%C%_make_data_SOURCES = %D%/make_data.c
%C%_peak_SOURCES = %D%/peak.c

# It is linked with every stage, and so loads the same libraries as the command.
%C%_empty_SOURCES = %D%/programs/empty.c
%C%_empty_LDADD = libcore.la
%C%_empty_LDFLAGS = -Wl,-u,gp_builtin_stage

bench_libcsv = %D%/programs/libcsv_file.c %D%/programs/libcsv_file.h %D%/programs/orders.h
%C%_load_libcsv_SOURCES = %D%/programs/load_libcsv.c $(bench_libcsv)
%C%_load_libcsv_LDADD = -lz

# These see the library as a user does: its public header, and the shared object if there is one.
# With -no-install they are real programs, so that no wrapper script is measured.
bench_cppflags = -I$(srcdir)/lib

%C%_callbacks_SOURCES = %D%/programs/callbacks.c %D%/programs/finish.h
%C%_callbacks_CPPFLAGS = $(bench_cppflags)
%C%_callbacks_LDADD = libgenpipe.la
%C%_callbacks_LDFLAGS = -no-install

%C%_chain_SOURCES = %D%/programs/chain.c
%C%_chain_CPPFLAGS = $(bench_cppflags)
%C%_chain_LDADD = libgenpipe.la
%C%_chain_LDFLAGS = -no-install

%C%_composed_SOURCES = %D%/programs/composed.c %D%/programs/finish.h
%C%_composed_CPPFLAGS = $(bench_cppflags)
%C%_composed_LDADD = libgenpipe.la
%C%_composed_LDFLAGS = -no-install

%C%_generators_SOURCES = %D%/programs/generators.c %D%/programs/counters.c %D%/programs/counters.h
%C%_generators_CPPFLAGS = $(bench_cppflags)
%C%_generators_LDADD = libgenpipe.la
%C%_generators_LDFLAGS = -no-install

%C%_two_cells_SOURCES = %D%/programs/two_cells.c $(bench_libcsv)
%C%_two_cells_CPPFLAGS = $(bench_cppflags)
%C%_two_cells_LDADD = libgenpipe.la -lz
%C%_two_cells_LDFLAGS = -no-install

# Make exports the variables of its command line, so the shell can pass them on with any quotes in
# them intact.
bench_python = PATH="$(abs_builddir):$(abs_builddir)/%D%:$$PATH" python3 -B
bench_options = --data "$${INPUTS:-%D%/data}" $${SIZE:+--size "$$SIZE"}

.PHONY: bench bench-speed bench-all
bench: $(bench_programs)
	@$(bench_python) $(srcdir)/%D%/memory.py $(bench_options) --svg %D%/memory.svg \
		$${FILE:+--file "$$FILE"} $${PIPELINE:+--pipeline="$$PIPELINE"}

bench-speed: genpipe$(EXEEXT) $(bench_programs)
	@$(bench_python) $(srcdir)/%D%/speed.py $(bench_options) \
		$${ONLY:+--only "$$ONLY"} $${RUNS:+--runs "$$RUNS"}

bench-all: genpipe$(EXEEXT) $(bench_programs)
	@$(bench_python) $(srcdir)/%D%/everything.py $(bench_options) \
		$${ONLY:+--only "$$ONLY"} $${RUNS:+--runs "$$RUNS"} $${WAYS:+--ways "$$WAYS"} \
		$${REAL:+--real "$$REAL"}

CLEANFILES += %D%/memory.svg
