#include "study/outside.h"

#include "core/file.h"
#include "core/memory.h"
#include "core/text-table.h"
#include "study/folder.h"
#include "study/outside-scores.h"
#include "study/splits-file.h"

#define MAX_NAME_CHARACTERS 60
/* Besides the data set's name, and for a buffer that doubles. */
#define BYTES_A_LINE 100

gboolean cas_study_takes_outside(const CasStudy *study) {
  return study->folder && cas_study_has_splits(study->plan, study->folder);
}

static gboolean check_takes_outside(const CasStudy *study, GError **error) {
  if (cas_study_takes_outside(study))
    return TRUE;
  if (cas_plan_kind(study->plan) != CAS_STUDY_COMPARISON || study->plan->paper)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Only a plain comparison shares its splits with other tools; a sweep, a "
                      "learning curve, a race or a paper’s study does not."));
  return cas_fail(error, CAS_ERROR_DATA,
                  _("This study was saved without its splits. Run the comparison again."));
}

static void append_trial(GString *csv, const char *start, const CasSavedSplits *splits,
                         const guint8 *parts) {
  for (int i = 0; i < splits->n_rows; i++) {
    if (parts[i] >= CAS_N_PARTS)
      continue;
    g_string_append_printf(csv, "%s,%s,%d,", start, cas_part_id(parts[i]), splits->numbers[i]);
    if (splits->lines[i] > 0)
      g_string_append_printf(csv, "%d", splits->lines[i]);
    g_string_append_c(csv, '\n');
  }
}

GBytes *cas_study_splits_csv(const CasStudy *study, GError **error) {
  const CasStudyPlan *plan = study->plan;
  if (!check_takes_outside(study, error))
    return NULL;
  g_autoptr(GString) csv = g_string_new("dataset,trial,seed,part,row,line\n");
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++) {
    char *name = cas_plan_data(plan, dataset)->name;
    int n_trials = cas_plan_trials(plan, dataset);
    g_autoptr(CasSavedSplits) splits = cas_saved_splits_load(plan, study->folder, dataset, error);
    if (!splits ||
        !cas_memory_require((BYTES_A_LINE + 2.0 * (double)strlen(name)) * n_trials * splits->n_rows,
                            error))
      return NULL;
    for (int trial = 0; trial < n_trials; trial++) {
      g_autoptr(GString) start = g_string_new(NULL);
      cas_csv_append_cell(start, &(CasCell){name, NAN});
      g_string_append_printf(start, ",%d,%" G_GUINT64_FORMAT, trial + 1,
                             cas_plan_seed(plan, dataset, trial));
      append_trial(csv, start->str, splits, splits->parts + (gsize)trial * splits->n_rows);
    }
  }
  return g_string_free_to_bytes(g_steal_pointer(&csv));
}

static gboolean check_name(const char *name, GError **error) {
  gboolean is_plain =
      *name && g_utf8_validate(name, -1, NULL) && g_utf8_strlen(name, -1) <= MAX_NAME_CHARACTERS;
  for (const char *letter = name; is_plain && *letter; letter = g_utf8_next_char(letter))
    is_plain = !g_unichar_iscntrl(g_utf8_get_char(letter));
  return is_plain || cas_fail(error, CAS_ERROR_USAGE,
                              _("The results need a name of 1 to %d characters, on one line."),
                              MAX_NAME_CHARACTERS);
}

static void remove_outside(CasStudyPlan *plan, const char *name) {
  for (int e = (int)plan->entrants->len - 1; e >= 0; e--)
    if (cas_plan_entrant(plan, e)->is_outside && g_str_equal(cas_plan_entrant(plan, e)->id, name))
      g_ptr_array_remove_index(plan->entrants, e);
}

CasStudy *cas_study_add_outside(const CasStudy *study, const char *path, const char *name,
                                gboolean replace, GCancellable *cancellable, GError **error) {
  g_autofree char *title = g_strstrip(name ? g_strdup(name) : cas_file_stem(path));
  if (!check_takes_outside(study, error) || !check_name(title, error))
    return NULL;
  /* As the folder has it now: it may have been given other results since it was opened. */
  g_autoptr(CasStudyPlan) plan = cas_study_plan_load(study->folder, error);
  if (!plan)
    return NULL;
  if (replace)
    remove_outside(plan, title);
  g_autofree char *source = g_filename_display_basename(path);
  CasEntrant *entrant = cas_study_plan_add_outside(plan, title, source, error);
  if (!entrant ||
      !cas_score_outside(plan, study->folder, path, entrant->results, cancellable, error) ||
      !cas_study_plan_save(plan, study->folder, error))
    return NULL;
  CasStudy *joined = cas_study_new(plan, study->folder);
  cas_study_gather(joined);
  return joined;
}
