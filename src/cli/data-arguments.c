#include "cli/data-arguments.h"
#include "cli/cli.h"
#include "cli/picture-advice.h"
#include "data/image-size.h"
#include "data/load.h"
#include "data/series/series.h"
#include "model/scores.h"

#include <string.h>
#include <unistd.h>

/* Names are taken as bytes, so that UTF-8 gets through in the C locale too. */
const CasOption cas_task_options[] = {
    {"target", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, targets),
     N_("What to predict (default: guessed from names, kinds and places). COLUMNS is a name, a "
        "number, a range as "
        "3-7, a pattern as a*, or a list of these"),
     N_("COLUMNS")},
    {"task", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, task),
     N_("What kind of target it is (default: guessed)"), "classification|regression"},
    {"ignore", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, ignored),
     N_("Leave columns out"), N_("COLUMNS")},
    {"input", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, inputs),
     N_("Use columns that would be left out"), N_("COLUMNS")},
    {"group", 0, G_OPTION_ARG_FILENAME, offsetof(CasDataArguments, group),
     N_("Keep rows that agree in this column in one part"), N_("COLUMN")},
    {"number", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, typed[CAS_COLUMN_NUMBER]),
     N_("Read columns as numbers; words count as missing"), N_("COLUMNS")},
    {"category", 0, G_OPTION_ARG_FILENAME_ARRAY,
     offsetof(CasDataArguments, typed[CAS_COLUMN_CATEGORY]), N_("Read columns as categories"),
     N_("COLUMNS")},
    {"date", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, typed[CAS_COLUMN_DATE]),
     N_("Read columns as dates"), N_("COLUMNS")},
    {"text", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, typed[CAS_COLUMN_TEXT]),
     N_("Read columns as free text"), N_("COLUMNS")},
    {"validation", 0, G_OPTION_ARG_FILENAME, offsetof(CasDataArguments, part_files[CAS_VALIDATION]),
     N_("Take the validation rows from another file"), N_("FILE")},
    {"test", 0, G_OPTION_ARG_FILENAME, offsetof(CasDataArguments, part_files[CAS_TEST]),
     N_("Take the test rows from another file"), N_("FILE")},
    {"split", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, split),
     N_("Shares of training, validation and test rows (default: the file’s, or 60,20,20)"),
     "T,V,T"},
    {"split-by", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, split_by),
     N_("Hold out random rows, or the latest (default: auto, as the rows call for; random with a "
        "preset)"),
     "auto|random|time"},
    {"image-size", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, image_size),
     N_("The size that pictures are brought to (default: 32x32); a further x1 makes them grey"),
     "WxH"},
    {"features", 0, G_OPTION_ARG_FILENAME, offsetof(CasDataArguments, features),
     N_("Learn from a pretrained network’s features of the pictures, in place of their pixels"),
     N_("resnet18|resnet50|FILE.safetensors")},
    {"forecast", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, horizon),
     N_("Treat the rows as a series, and forecast this many steps"), "H"},
    {"known-ahead", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, known_ahead),
     N_("Columns whose future values a forecast may use"), N_("COLUMNS")},
    {"sequences", 0, G_OPTION_ARG_NONE, offsetof(CasDataArguments, as_sequences),
     N_("Treat each group’s rows as the steps of a sequence, as rcc always does"), NULL},
    {"time", 0, G_OPTION_ARG_FILENAME, offsetof(CasDataArguments, time),
     N_("The column that orders a series or a sequence (default: detected)"), N_("COLUMN")},
    {0},
};

const CasOption cas_reading_options[] = {
    {"missing", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, missing),
     N_("A further spelling of a missing value; repeatable"), N_("TEXT")},
    {"not-missing", 0, G_OPTION_ARG_FILENAME_ARRAY, offsetof(CasDataArguments, not_missing),
     N_("A word such as NA that is a label, not a missing value; repeatable"), N_("TEXT")},
    {"decimal", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, decimal),
     N_("The decimal mark (default: detected)"), "point|comma"},
    {"date-order", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, date_order),
     N_("How to read a date such as 03/04/2024 (default: detected)"), "day-first|month-first"},
    {"uneven-rows", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, uneven_rows),
     N_("End short rows with gaps, or skip rows of another length (default: refuse them)"),
     "gaps|skip"},
    {"header", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, header),
     N_("Whether the first row names the columns (default: detected)"), "yes|no"},
    {"encoding", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, encoding),
     N_("The text encoding (default: UTF-8)"), N_("NAME")},
    {"separator", 0, G_OPTION_ARG_STRING, offsetof(CasDataArguments, separator),
     N_("What stands between cells (default: detected)"),
     N_("comma|semicolon|tab|space|CHARACTER")},
    {"sheet", 0, G_OPTION_ARG_FILENAME, offsetof(CasDataArguments, sheet),
     N_("A workbook’s sheet (default: the first with a table)"), N_("NAME|NUMBER")},
    {0},
};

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

static gboolean parse_split_by(const CasDataArguments *arguments, CasSplitBy *split_by,
                               GError **error) {
  static const char *const words[] = {"auto", "random", "time"};
  *split_by = arguments->follows_paper ? CAS_SPLIT_RANDOM : CAS_SPLIT_GUESS;
  for (gsize i = 0; arguments->split_by && i < G_N_ELEMENTS(words); i++)
    if (g_ascii_strcasecmp(arguments->split_by, words[i]) == 0) {
      *split_by = i;
      return TRUE;
    }
  return !arguments->split_by ||
         cas_fail(error, CAS_ERROR_USAGE, _("--split-by must be auto, random or time, not “%s”."),
                  arguments->split_by);
}

static gboolean parse_separator(const char *text, char *separator, GError **error) {
  static const char *const names[] = {"comma", "semicolon", "tab", "\\t", "space"};
  if (!text)
    return TRUE;
  *separator = (char)(strlen(text) == 1 && !strchr("\"\r\n", *text) ? *text : 0);
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_ascii_strcasecmp(text, names[i]) == 0)
      *separator = ",;\t\t "[i];
  return *separator ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("--separator must be comma, semicolon, tab, space or one character."));
}

static gboolean parse_image_size(const CasDataArguments *arguments, CasImageShape *image,
                                 GError **error) {
  if (arguments->image_size && !cas_image_size_parse(arguments->image_size, image, error))
    return FALSE;
  if (arguments->wants_grey && image->channels == 0)
    image->channels = 1;
  return TRUE;
}

static gboolean parse_horizon(const CasDataArguments *arguments, int *horizon, GError **error) {
  if (!arguments->horizon)
    return !arguments->known_ahead ||
           cas_fail(error, CAS_ERROR_USAGE, _("--known-ahead goes with --forecast."));
  guint64 steps = 0;
  g_ascii_string_to_unsigned(arguments->horizon, 10, 1, G_MAXINT, &steps, NULL);
  *horizon = (int)steps;
  return steps > 0 ||
         cas_fail(error, CAS_ERROR_USAGE, _("--forecast takes a number of steps from 1, not “%s”."),
                  arguments->horizon);
}

typedef struct {
  CasReadOptions options;
  gint64 next_time;
  gboolean shown;
} Reading;

static void show_progress(double fraction, gpointer data) {
  Reading *reading = data;
  if (g_get_monotonic_time() < reading->next_time)
    return;
  reading->next_time = g_get_monotonic_time() + G_USEC_PER_SEC / 5;
  reading->shown = TRUE;
  g_printerr("\r%s %3.0f%%", _("Reading"), 100 * fraction);
}

/* A file that loads within a second shows no progress. */
static gboolean begin_reading(Reading *reading, const CasDataArguments *arguments, GError **error) {
  *reading = (Reading){{arguments->encoding, .missing = (const char *const *)arguments->missing,
                        .sheet = arguments->sheet, .features = arguments->features,
                        .device = arguments->device, .threads = arguments->threads,
                        .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
                        .progress_data = reading},
                       .next_time = g_get_monotonic_time() + G_USEC_PER_SEC};
  CasReadOptions *options = &reading->options;
  int decimal = 0;
  int header = 0;
  int order = 0;
  int uneven = 0;
  if (!pick("--decimal", arguments->decimal, "point", "comma", &decimal, error) ||
      !pick("--header", arguments->header, "yes", "no", &header, error) ||
      !pick("--date-order", arguments->date_order, "day-first", "month-first", &order, error) ||
      !pick("--uneven-rows", arguments->uneven_rows, "gaps", "skip", &uneven, error) ||
      !parse_separator(arguments->separator, &options->separator, error) ||
      !parse_image_size(arguments, &options->image, error))
    return FALSE;
  options->decimal_mark = "\0.,"[decimal];
  options->header = header;
  options->date_order = order;
  options->uneven_rows = uneven;
  options->not_missing = (const char *const *)arguments->not_missing;
  memcpy(options->part_files, arguments->part_files, sizeof options->part_files);
  memcpy(options->typed, arguments->typed, sizeof options->typed);
  return TRUE;
}

static void end_reading(const Reading *reading, const GPtrArray *remarks) {
  if (reading->shown)
    g_printerr("\r\033[K");
  for (guint i = 0; remarks && i < remarks->len; i++)
    g_printerr("%s\n", (const char *)remarks->pdata[i]);
}

CasPrediction *cas_data_arguments_predict(const CasDataArguments *arguments, CasModel *model,
                                          const char *source, GError **error) {
  Reading reading;
  if (!begin_reading(&reading, arguments, error))
    return NULL;
  CasCases *cases = cas_cases_load(model, source, &reading.options, NULL, error);
  CasPrediction *prediction = cases ? cas_predict(cases, NULL, error) : NULL;
  g_autoptr(GPtrArray) remarks = prediction ? cas_prediction_remarks(prediction) : NULL;
  end_reading(&reading, remarks);
  return prediction;
}

void cas_data_arguments_suit(CasDataArguments *arguments, const CasAlgorithm *algorithm,
                             const char *preset) {
  CasTakes takes = algorithm ? algorithm->takes : CAS_TAKES_ROWS;
  arguments->follows_paper |= preset != NULL;
  arguments->needs_pixels |= takes == CAS_TAKES_PIXELS;
  arguments->wants_grey |= preset && takes == CAS_TAKES_PIXELS;
  arguments->as_sequences |= takes == CAS_TAKES_SEQUENCES;
}

static CasTaskOptions columns_named(const CasDataArguments *arguments) {
  return (CasTaskOptions){.targets = (const char *const *)arguments->targets,
                          .inputs = (const char *const *)arguments->inputs,
                          .ignored = (const char *const *)arguments->ignored,
                          .group = arguments->group,
                          .time = arguments->time,
                          .known_ahead = (const char *const *)arguments->known_ahead};
}

static void suggest_forecast(CasProblem *problem) {
  g_autofree char *hint = cas_series_suggest_forecast(problem->table);
  if (hint && problem->objection) {
    g_autofree char *objection = problem->objection;
    problem->objection = g_strjoin(" ", objection, hint, NULL);
  } else if (hint) {
    g_ptr_array_add(problem->remarks, g_steal_pointer(&hint));
  }
}

CasProblem *cas_data_arguments_draft(const CasDataArguments *arguments, const char *source,
                                     GError **error) {
  CasTaskOptions task = columns_named(arguments);
  int kind = 0;
  Reading reading;
  if (!pick("--task", arguments->task, "classification", "regression", &kind, error) ||
      !parse_split(arguments->split, task.split, error) ||
      !parse_split_by(arguments, &task.split_by, error) ||
      !parse_horizon(arguments, &task.horizon, error) || !begin_reading(&reading, arguments, error))
    return NULL;
  task.task = kind;
  task.as_sequences = arguments->as_sequences;
  g_autoptr(CasTable) table = cas_table_load(source, &reading.options, NULL, error);
  CasProblem *problem = table ? cas_problem_draft(table, &task, error) : NULL;
  if (problem && !task.horizon && !problem->sequences && problem->task == CAS_TASK_REGRESSION)
    suggest_forecast(problem);
  if (problem && !arguments->needs_pixels)
    cas_suggest_features(problem);
  end_reading(&reading, problem ? problem->remarks : NULL);
  return problem;
}

CasProblem *cas_data_arguments_load(const CasDataArguments *arguments, const char *source,
                                    GError **error) {
  g_autoptr(CasProblem) problem = cas_data_arguments_draft(arguments, source, error);
  if (!problem || !problem->objection)
    return g_steal_pointer(&problem);
  cas_error_set(error, CAS_ERROR_DATA, "%s", problem->objection);
  return NULL;
}

static gboolean check_forecast_options(const CasDataArguments *arguments, GError **error) {
  if (arguments->split || arguments->part_files[CAS_VALIDATION] ||
      arguments->part_files[CAS_TEST] ||
      (arguments->split_by && g_ascii_strcasecmp(arguments->split_by, "time") != 0 &&
       g_ascii_strcasecmp(arguments->split_by, "auto") != 0))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("A forecast is scored from rolling origins in the order of time, so it takes "
                      "no --split, --split-by, --validation or --test."));
  return !arguments->task || g_ascii_strcasecmp(arguments->task, "regression") == 0 ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("A forecast is of numbers, so its task is regression."));
}

CasSeriesSet *cas_data_arguments_series(const CasDataArguments *arguments, const char *source,
                                        int *horizon, GError **error) {
  Reading reading;
  if (!parse_horizon(arguments, horizon, error) || !check_forecast_options(arguments, error) ||
      !begin_reading(&reading, arguments, error))
    return NULL;
  CasTaskOptions task = columns_named(arguments);
  g_autoptr(CasTable) table = cas_table_load(source, &reading.options, NULL, error);
  task.horizon = *horizon;
  CasSeriesSet *set = table ? cas_series_from_table(table, &task, error) : NULL;
  end_reading(&reading, set ? set->remarks : NULL);
  return set;
}

CasSeriesSet *cas_data_arguments_newer_series(const CasDataArguments *arguments,
                                              CasSeriesFormat *format, const char *source,
                                              GError **error) {
  Reading reading;
  if (!begin_reading(&reading, arguments, error))
    return NULL;
  CasSeriesSet *set = cas_series_load(format, source, &reading.options, NULL, error);
  end_reading(&reading, set ? set->remarks : NULL);
  return set;
}
