#pragma once

/* A command as constant tables. Its parser, its --help, its part of the manual page and the shells'
 * completions all come from them. All text here is untranslated. */

#include "core/error.h"

#include <stddef.h>

/* One row of a table of options, which ends with a NULL name. */
typedef struct {
  const char *name;
  char letter; /* or 0 */
  GOptionArg type;
  gsize offset; /* of the field that receives it */
  const char *help;
  const char *value; /* such as "FILE" or "yes|no"; NULL for a switch */
} CasOption;

/* What a command is run with. All of it is borrowed. */
typedef struct {
  gpointer arguments; /* the command's own struct, with the options filled in */
  char **operands;    /* NULL-terminated, as is `words` */
  char **words;       /* as typed, from the command's name on */
} CasCall;

typedef enum { CAS_NO_OPERAND, CAS_ONE_OPERAND, CAS_ANY_OPERANDS } CasOperands;

#define CAS_MAX_OPTION_TABLES 4

typedef struct CasCommand CasCommand;
struct CasCommand {
  const char *name;
  const char *brief;       /* for the list of commands */
  const char *usage;       /* what follows the options, such as "RUN DATA"; or NULL */
  const char *summary;     /* above the options */
  char *(*describe)(void); /* translated text for below them; or NULL */
  CasOperands operands;

  gsize size;           /* of the struct of arguments */
  const void *defaults; /* such a struct, with no strings; NULL for zeros */
  struct {
    const CasOption *rows;
    gsize offset; /* of the struct that the rows' offsets are within */
  } options[CAS_MAX_OPTION_TABLES];

  /* NULL-terminated, or NULL. The first word picks one of them; if it names none, `run` gets the
   * words alone. */
  const CasCommand *const *subcommands;
  /* An error of CAS_ERROR_USAGE or G_OPTION_ERROR is wrong usage. */
  gboolean (*run)(const CasCall *call, GError **error);
};

extern const CasCommand cas_command_devices, cas_command_inspect, cas_command_train,
    cas_command_predict, cas_command_explain, cas_command_export, cas_command_compare,
    cas_command_report, cas_command_reproduce, cas_command_figure, cas_command_extract;
extern const CasCommand cas_command_studies, cas_command_splits, cas_command_import,
    cas_command_features, cas_command_forecast;
extern const CasCommand cas_reproduce_gedeon, cas_reproduce_xiong;

/* In a NULL-terminated list. NULL if there is none, or if the list or the name is NULL. */
const CasCommand *cas_command_find(const CasCommand *const *commands, const char *name);

/* CasOption: all of its tables as one, with offsets into the whole struct of arguments. */
GArray *cas_command_options(const CasCommand *command);

/* Parses the words, of which the first is the command's name, and runs it. */
gboolean cas_command_execute(const CasCommand *command, char **words, GError **error);

void cas_print_manual(const CasCommand *const *commands);

/* Prints what the last of the words may become, one a line. Returns FALSE if a file's name may
 * stand there too. */
gboolean cas_print_completions(const CasCommand *const *commands, char **words);
