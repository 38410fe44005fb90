/* What completion offers, as a function that both bash and zsh can read. */
#ifndef GP_CLI_TABLES_H
#define GP_CLI_TABLES_H

void print_completion_tables(void);

#endif
