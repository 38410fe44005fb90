bin_PROGRAMS += genpipe
genpipe_SOURCES = \
	%D%/help.c \
	%D%/help.h \
	%D%/main.c \
	%D%/signals.c \
	%D%/signals.h
genpipe_LDADD = libcore.la
