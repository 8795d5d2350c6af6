#pragma once

/* What a command takes, learnt by running it as far as its call of cas_cli_parse(). The manual page
 * and the shells' completion are made from this, so they say what --help says. */

#include "cli/cli.h"

typedef struct {
  const char *name;
  const char *summary; /* untranslated */
  CasCommand *run;
} CasCommandEntry;

typedef struct {
  char *operands; /* these three may be NULL */
  char *summary;
  char *description;
  GArray *options; /* GOptionEntry, whose `arg_data` is stale */
} CasOutline;

/* The words of which a command needs one before its options; NULL past the last. */
const char *cas_outline_word_at(const CasCommandEntry *command, int index);

/* `word` is one of those, or NULL. */
CasOutline *cas_outline_new(const CasCommandEntry *command, const char *word);
void cas_outline_free(CasOutline *outline);

/* For cli.c: the outline that the running command is to fill in, in place of working; or NULL. */
CasOutline *cas_outline_wanted(void);

void cas_print_manual(const CasCommandEntry *commands, int n_commands);

/* Prints what the last of the words may become, one a line. Returns FALSE if a file's name may
 * stand there too. */
gboolean cas_print_completions(const CasCommandEntry *commands, int n_commands, char **words);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasOutline, cas_outline_free)
