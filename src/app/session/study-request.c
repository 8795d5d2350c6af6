#include "app/session/study-request.h"

#include "app/session/data-command.h"
#include "app/session/training-note.h"
#include "core/error.h"
#include "core/file.h"
#include "study/checksums.h"
#include "study/sweep.h"

/* It has a line for each data set. */
#define NOTE_FILE "reading.txt"

CasStudySource *cas_study_source_new(const CasDataChoices *choices, CasProblem *problem) {
  CasStudySource *source = g_new(CasStudySource, 1);
  *source = (CasStudySource){cas_data_choices_copy(choices), cas_problem_ref(problem)};
  return source;
}

void cas_study_source_free(gpointer data) {
  CasStudySource *source = data;
  cas_data_choices_free(source->choices);
  cas_problem_unref(source->problem);
  g_free(source);
}

GPtrArray *cas_study_sources_new(void) {
  return g_ptr_array_new_with_free_func(cas_study_source_free);
}

CasStudySource *cas_study_source_load(const CasDataChoices *choices, GCancellable *cancellable,
                                      GError **error) {
  int progress = 0;
  g_autoptr(CasTable) table = cas_data_choices_load(choices, &progress, cancellable, error);
  g_autoptr(CasProblem) problem = table ? cas_data_choices_draft(choices, table, error) : NULL;
  if (problem && problem->objection)
    cas_error_set(error, CAS_ERROR_DATA, "%s", problem->objection);
  return problem && !problem->objection ? cas_study_source_new(choices, problem) : NULL;
}

CasStudyRequest *cas_study_request_new(CasStudyPlan *plan, const char *preset) {
  CasStudyRequest *request = g_new(CasStudyRequest, 1);
  *request = (CasStudyRequest){plan, preset, cas_study_sources_new()};
  return request;
}

void cas_study_request_free(CasStudyRequest *request) {
  cas_study_plan_unref(request->plan);
  g_ptr_array_unref(request->sources);
  g_free(request);
}

static void append_study(GString *command, const CasStudyRequest *request) {
  const CasStudyPlan *plan = request->plan;
  cas_command_append_entrants(command, plan);
  if (plan->is_race)
    g_string_append_printf(command, " --seed %" G_GUINT64_FORMAT, plan->first_seed);
  else
    g_string_append_printf(command, " --runs %d", plan->n_seeds);
  g_string_append_printf(command, " --device %s", plan->device);
  if (request->preset)
    g_string_append_printf(command, " --preset %s", request->preset);
  if (plan->folds != 0)
    g_string_append_printf(command, plan->folds > 0 ? " --folds %d" : " --folds groups",
                           plan->folds);
}

static char *reading_options(const CasStudySource *source) {
  CasDataChoices unnamed = *source->choices;
  unnamed.source = NULL;
  return cas_data_choices_as_options(&unnamed);
}

/* A command reads all its files in one way, so files that were read otherwise get their own. */
static char *repeating_command(const CasStudyRequest *request) {
  GString *command = g_string_new(NULL);
  CasStudySource **sources = (CasStudySource **)request->sources->pdata;
  for (guint first = 0, end = 0; first < request->sources->len; first = end) {
    g_autofree char *options = reading_options(sources[first]);
    g_string_append_printf(command, "%scascade-lab-cli compare", first > 0 ? " && " : "");
    for (; end < request->sources->len; end++) {
      g_autofree char *own = reading_options(sources[end]);
      g_autofree char *name = g_utf8_make_valid(sources[end]->choices->source, -1);
      if (!g_str_equal(own, options))
        break;
      cas_command_append(command, name);
    }
    g_string_append(command, options);
    append_study(command, request);
    g_string_append_printf(command, first > 0 ? " --output study-%u" : " --output study",
                           first + 1);
  }
  return g_string_free(command, FALSE);
}

static gboolean has_preset(const CasStudyPlan *plan) {
  for (int entrant = 0; entrant < (int)plan->entrants->len; entrant++)
    if (cas_plan_entrant(plan, entrant)->preset)
      return TRUE;
  return FALSE;
}

static gboolean split_for_preset(CasStudySource *source, GError **error) {
  if (!source->problem->split_guessed)
    return TRUE;
  source->choices->for_preset = TRUE;
  CasProblem *problem = cas_data_choices_draft(source->choices, source->problem->table, error);
  if (!problem)
    return FALSE;
  cas_problem_unref(source->problem);
  source->problem = problem;
  return TRUE;
}

gboolean cas_study_request_complete(CasStudyRequest *request, GError **error) {
  for (guint i = 0; i < request->sources->len; i++) {
    CasStudySource *source = request->sources->pdata[i];
    if ((has_preset(request->plan) && !split_for_preset(source, error)) ||
        !cas_study_plan_add_data(request->plan, source->choices->source, source->problem, error)) {
      if (request->sources->len > 1)
        g_prefix_error(error, "%s: ", source->problem->table->name);
      return FALSE;
    }
  }
  request->plan->command = repeating_command(request);
  return TRUE;
}

gboolean cas_study_request_note(const CasStudyRequest *request, const char *folder,
                                GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < request->sources->len; i++) {
    CasDataChoices choices = *((const CasStudySource *)request->sources->pdata[i])->choices;
    choices.split_by = cas_data_choices_split_by(&choices);
    g_autofree char *line = cas_data_choices_to_text(&choices);
    g_string_append_printf(text, "%s\n", line);
  }
  g_autofree char *path = g_build_filename(folder, NOTE_FILE, NULL);
  return cas_file_write(path, text->str, text->len, error);
}

/* A study from the command line has no note. */
static CasDataChoices *noted_choices(const CasStudy *study, int dataset) {
  g_autofree char *path = g_build_filename(study->folder, NOTE_FILE, NULL);
  g_autofree char *text = NULL;
  g_auto(GStrv) lines =
      g_file_get_contents(path, &text, NULL, NULL) ? g_strsplit(text, "\n", dataset + 2) : NULL;
  CasDataChoices *choices = lines && (int)g_strv_length(lines) > dataset
                                ? cas_data_choices_from_text(lines[dataset])
                                : NULL;
  return choices ? choices : cas_data_choices_new(cas_plan_data(study->plan, dataset)->source);
}

static gboolean is_data_of(const CasStudyPlan *plan, int dataset, const CasProblem *problem) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  gboolean is_sweep = cas_plan_kind(plan) == CAS_STUDY_SWEEP;
  guint64 seed = plan->first_seed;
  if (data->n_folds != (is_sweep ? cas_count_sweep_folds(problem, plan->folds, seed, NULL)
                                 : cas_count_folds(problem, plan->folds, NULL)))
    return FALSE;
  g_autoptr(CasSplit) first = is_sweep ? cas_sweep_split(problem, plan->folds, seed, seed, 0)
                                       : cas_fold_split(problem, plan->folds, seed, 0);
  g_autofree char *content = cas_problem_checksum(problem, first);
  return g_strcmp0(content, data->content) == 0;
}

CasStudySource *cas_study_find_source(const CasStudy *study, int dataset,
                                      const CasStudySource *open, GCancellable *cancellable,
                                      GError **error) {
  if (open && is_data_of(study->plan, dataset, open->problem))
    return cas_study_source_new(open->choices, open->problem);
  CasDataChoices *choices = noted_choices(study, dataset);
  g_autoptr(CasStudySource) source = cas_study_source_load(choices, cancellable, NULL);
  cas_data_choices_free(choices);
  if (source && is_data_of(study->plan, dataset, source->problem))
    return g_steal_pointer(&source);
  if (!g_cancellable_set_error_if_cancelled(cancellable, error))
    cas_error_set(error, CAS_ERROR_DATA,
                  _("“%s” has moved or changed, or the study read it in another way. Open that "
                    "data with the study’s target and split, and try again."),
                  cas_plan_data(study->plan, dataset)->source);
  return NULL;
}
