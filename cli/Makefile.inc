bin_PROGRAMS += genpipe
genpipe_SOURCES = \
	%D%/command.c \
	%D%/command.h \
	%D%/help.c \
	%D%/help.h \
	%D%/main.c \
	%D%/report.c \
	%D%/report.h \
	%D%/script.c \
	%D%/script.h \
	%D%/signals.c \
	%D%/signals.h \
	%D%/terminal.c \
	%D%/terminal.h
genpipe_LDADD = libcore.la
