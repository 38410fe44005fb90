# Each shell's file is the tables, the logic that the shells share, and a part of its own.
shared_completion = $(srcdir)/%D%/tables.sh $(srcdir)/%D%/offer.sh

bashcompletiondir = $(datadir)/bash-completion/completions
bashcompletion_DATA = %D%/genpipe
zshcompletiondir = $(datadir)/zsh/site-functions
zshcompletion_DATA = %D%/_genpipe

%D%/genpipe: $(shared_completion) $(srcdir)/%D%/bash.sh
	$(AM_V_GEN)$(MKDIR_P) %D% && cat $(shared_completion) $(srcdir)/%D%/bash.sh >$@

%D%/_genpipe: $(shared_completion) $(srcdir)/%D%/zsh.zsh
	$(AM_V_GEN)$(MKDIR_P) %D% && \
		{ echo '#compdef genpipe' && cat $(shared_completion) $(srcdir)/%D%/zsh.zsh; } >$@

CLEANFILES += $(bashcompletion_DATA) $(zshcompletion_DATA)
EXTRA_DIST += %D%/bash.sh %D%/offer.sh %D%/tables.sh %D%/zsh.zsh
