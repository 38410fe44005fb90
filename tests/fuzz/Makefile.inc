# The fuzzers need clang and libFuzzer, and are built only on demand, in a tree of their own.
FUZZ_TARGETS = csv tsv json expression pipeline dates
FUZZ_SECONDS = 600
FUZZ_TREE = fuzzing
FUZZ_CFLAGS = -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

fuzz_programs = \
	%D%/csv$(EXEEXT) \
	%D%/dates$(EXEEXT) \
	%D%/expression$(EXEEXT) \
	%D%/json$(EXEEXT) \
	%D%/pipeline$(EXEEXT) \
	%D%/tsv$(EXEEXT)
EXTRA_PROGRAMS += $(fuzz_programs)
EXTRA_DIST += %D%/run %D%/seeds %D%/words

fuzz_support = %D%/support.c %D%/support.h
fuzz_ways = $(fuzz_support) %D%/ways.c %D%/ways.h tests/unit/resize.c tests/unit/resize.h
fuzz_tables = $(fuzz_ways) %D%/tables.c %D%/tables.h

%C%_csv_SOURCES = %D%/csv.c $(fuzz_tables)
%C%_csv_LDADD = libcore.la
%C%_csv_LDFLAGS = -fsanitize=fuzzer

%C%_dates_SOURCES = %D%/dates.c $(fuzz_support)
%C%_dates_LDADD = libcore.la
%C%_dates_LDFLAGS = -fsanitize=fuzzer

%C%_expression_SOURCES = %D%/expression.c $(fuzz_ways)
%C%_expression_LDADD = libcore.la
%C%_expression_LDFLAGS = -fsanitize=fuzzer

%C%_json_SOURCES = %D%/json.c %D%/json_grammar.c %D%/json_grammar.h $(fuzz_ways)
%C%_json_LDADD = libcore.la
%C%_json_LDFLAGS = -fsanitize=fuzzer

%C%_pipeline_SOURCES = %D%/pipeline.c $(fuzz_ways)
%C%_pipeline_LDADD = libcore.la
%C%_pipeline_LDFLAGS = -fsanitize=fuzzer

%C%_tsv_SOURCES = %D%/tsv.c $(fuzz_tables)
%C%_tsv_LDADD = libcore.la
%C%_tsv_LDFLAGS = -fsanitize=fuzzer

# Tracing for the fuzzer makes code about four times slower, so no other tests share this tree.
fuzz-programs:
	$(MKDIR_P) $(FUZZ_TREE)
	cd $(FUZZ_TREE) && { test -f Makefile || \
		$(abs_top_srcdir)/configure --quiet --disable-shared CC=clang CFLAGS="$(FUZZ_CFLAGS)"; }
	$(MAKE) $(AM_MAKEFLAGS) -C $(FUZZ_TREE) $(fuzz_programs)

fuzz: fuzz-programs
	$(srcdir)/%D%/run $(FUZZ_TREE)/%D% $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzz-quick: fuzz-programs
	$(srcdir)/%D%/run $(FUZZ_TREE)/%D% quick $(FUZZ_TARGETS)

.PHONY: fuzz fuzz-programs fuzz-quick
