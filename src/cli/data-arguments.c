#include "cli/data-arguments.h"
#include "cli/cli.h"
#include "data/load.h"

#include <math.h>

/* Names are taken as bytes, so that UTF-8 gets through in the C locale too. */
void cas_data_arguments_add(CasDataArguments *arguments, GOptionContext *context) {
  const GOptionEntry entries[] = {
      {"target", 0, 0, G_OPTION_ARG_FILENAME, &arguments->target,
       N_("The column to predict (default: the last)"), N_("NAME|NUMBER")},
      {"task", 0, 0, G_OPTION_ARG_STRING, &arguments->task,
       N_("What kind of target it is (default: guessed)"), "classification|regression"},
      {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->ignored,
       N_("Leave a column out; repeatable"), N_("NAME|NUMBER")},
      {"split", 0, 0, G_OPTION_ARG_STRING, &arguments->split,
       N_("Shares of training, validation and test rows (default: the file’s, or 60,20,20)"),
       "T,V,T"},
      {"missing", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->missing,
       N_("A further spelling of a missing value; repeatable"), N_("TEXT")},
      {"decimal", 0, 0, G_OPTION_ARG_STRING, &arguments->decimal,
       N_("The decimal mark (default: detected)"), "point|comma"},
      {"header", 0, 0, G_OPTION_ARG_STRING, &arguments->header,
       N_("Whether the first row names the columns (default: detected)"), "yes|no"},
      {"encoding", 0, 0, G_OPTION_ARG_STRING, &arguments->encoding,
       N_("The text encoding (default: UTF-8)"), N_("NAME")},
      G_OPTION_ENTRY_NULL,
  };
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

void cas_data_arguments_clear(CasDataArguments *arguments) {
  g_free(arguments->target);
  g_free(arguments->task);
  g_strfreev(arguments->ignored);
  g_free(arguments->split);
  g_strfreev(arguments->missing);
  g_free(arguments->decimal);
  g_free(arguments->header);
  g_free(arguments->encoding);
}

/* 0 where the option is absent, 1 for the first word, 2 for the second. */
static gboolean pick(const char *option, const char *given, const char *first, const char *second,
                     int *choice, GError **error) {
  *choice = !given ? 0 : g_ascii_strcasecmp(given, first) == 0 ? 1 : 2;
  return *choice < 2 || g_ascii_strcasecmp(given, second) == 0 ||
         cas_fail(error, CAS_ERROR_USAGE, _("%s must be %s or %s, not “%s”."), option, first,
                  second, given);
}

static gboolean parse_split(const char *text, double *shares, GError **error) {
  if (!text)
    return TRUE;
  g_auto(GStrv) words = g_strsplit_set(text, ",/:", -1);
  gboolean valid = g_strv_length(words) == CAS_N_PARTS;
  for (int part = 0; valid && part < CAS_N_PARTS; part++) {
    char *end = NULL;
    shares[part] = g_ascii_strtod(words[part], &end);
    valid = end != words[part] && !*end && shares[part] >= 0 && shares[part] < 1e9;
  }
  return (valid && shares[CAS_TRAIN] > 0) ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("--split takes three shares with the first above zero, such as 60,20,20."));
}

CasProblem *cas_data_arguments_load(const CasDataArguments *arguments, const char *source,
                                    GError **error) {
  CasTaskOptions task = {arguments->target, .ignored = (const char *const *)arguments->ignored};
  int kind = 0;
  int decimal = 0;
  int header = 0;
  if (!pick("--task", arguments->task, "classification", "regression", &kind, error) ||
      !pick("--decimal", arguments->decimal, "point", "comma", &decimal, error) ||
      !pick("--header", arguments->header, "yes", "no", &header, error) ||
      !parse_split(arguments->split, task.split, error))
    return NULL;
  task.task = kind;
  CasReadOptions reading = {arguments->encoding, "\0.,"[decimal], header,
                            (const char *const *)arguments -> missing};
  g_autoptr(CasTable) table = cas_table_load(source, &reading, NULL, error);
  CasProblem *problem = table ? cas_problem_new(table, &task, error) : NULL;
  for (guint i = 0; problem && i < problem->remarks->len; i++)
    g_printerr("%s\n", (const char *)problem->remarks->pdata[i]);
  return problem;
}
