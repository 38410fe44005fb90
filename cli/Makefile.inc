# What both the command and the maker of its manual need.
description_sources = \
	%D%/catalog.c \
	%D%/catalog.h \
	%D%/command.c \
	%D%/command.h \
	%D%/describe.c \
	%D%/describe.h \
	%D%/page.h \
	%D%/phrase.c \
	%D%/phrase.h \
	%D%/script.c \
	%D%/script.h

bin_PROGRAMS += genpipe
genpipe_SOURCES = $(description_sources) \
	%D%/caret.c \
	%D%/caret.h \
	%D%/help.c \
	%D%/help.h \
	%D%/hints.c \
	%D%/hints.h \
	%D%/main.c \
	%D%/profile.c \
	%D%/profile.h \
	%D%/progress.c \
	%D%/progress.h \
	%D%/report.c \
	%D%/report.h \
	%D%/screen.c \
	%D%/signals.c \
	%D%/signals.h \
	%D%/slips.c \
	%D%/slips.h \
	%D%/terminal.c \
	%D%/terminal.h \
	%D%/walk.c \
	%D%/walk.h
genpipe_LDADD = libcore.la

include cli/manual/Makefile.inc
include cli/completion/Makefile.inc
