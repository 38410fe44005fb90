# These files are made from the descriptors, and kept in the tree so that building and installing
# run no program that was built. `make reference` makes them again.
reference_files = docs/stages.md docs/functions.md cli/manual/genpipe.1 cli/completion/tables.sh

dist_man1_MANS = %D%/genpipe.1

EXTRA_PROGRAMS += %D%/make-manual
%C%_make_manual_SOURCES = $(description_sources) \
	%D%/layouts.h \
	%D%/main.c \
	%D%/markdown.c \
	%D%/roff.c \
	%D%/tables.c \
	%D%/tables.h
%C%_make_manual_LDADD = libcore.la
make_manual = $(EMULATOR) %D%/make-manual$(EXEEXT)

reference: %D%/make-manual$(EXEEXT)
	@for file in $(reference_files); do \
		$(make_manual) "$${file##*/}" >"$(srcdir)/$$file" || exit 1; \
	done

check-reference: %D%/make-manual$(EXEEXT)
	@for file in $(reference_files); do \
		$(make_manual) "$${file##*/}" | diff -u "$(srcdir)/$$file" - || \
			{ echo "$$file is stale: run 'make reference'" >&2; exit 1; }; \
	done

.PHONY: reference check-reference
