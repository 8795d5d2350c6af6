/* A study's report: the answer, then the data, the method, the results and their sources. */
#include "core/error.h"
#include "report/sections.h"
#include "study/papers/gedeon.h"
#include "study/report/findings.h"
#include "study/report/methods.h"
#include "study/standings.h"
#include "study/sweep.h"
#include "study/wording.h"

#define MAX_TITLE_NAMES 4

static char *title_of(const CasStudyPlan *plan) {
  g_autoptr(GPtrArray) labels = g_ptr_array_new();
  const GPtrArray *entrants = plan->axes->len > 0 ? plan->bases : plan->entrants;
  /* Settings are named only where they tell entrants apart. */
  for (guint e = 0; e < entrants->len; e++) {
    const CasEntrant *entrant = entrants->pdata[e];
    int n_alike = 0;
    for (guint other = 0; other < entrants->len; other++)
      n_alike += ((CasEntrant *)entrants->pdata[other])->algorithm == entrant->algorithm;
    g_ptr_array_add(labels, entrant->is_outside || n_alike > 1
                                ? entrant->label
                                : (char *)entrant->algorithm->short_name);
  }
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int d = 0; d < (int)plan->datasets->len; d++)
    g_ptr_array_add(names, cas_plan_data(plan, d)->name);
  g_autofree char *who = cas_join_names(labels, MAX_TITLE_NAMES);
  g_autofree char *data =
      names->len < MAX_TITLE_NAMES
          ? cas_join_names(names, MAX_TITLE_NAMES)
          : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u data set", "%u data sets", names->len),
                            names->len);
  if (cas_plan_kind(plan) != CAS_STUDY_SWEEP)
    return g_strdup_printf(_("%s on %s"), who, data);
  g_autoptr(GPtrArray) keys = g_ptr_array_new();
  for (int axis = 0; axis < (int)plan->axes->len; axis++)
    g_ptr_array_add(keys, cas_plan_axis(plan, axis)->key);
  g_autofree char *swept = cas_join_names(keys, MAX_TITLE_NAMES);
  return g_strdup_printf(_("%s on %s, by %s"), who, data, swept);
}

static char *subtitle_of(const CasStudy *study) {
  g_autofree char *runs = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d run", "%d runs", study->n_done), study->n_done);
  return g_strdup_printf("%s · %s · Cascade Lab %s",
                         cas_study_kind_label(cas_plan_kind(study->plan)), runs,
                         study->plan->version);
}

static void add_section(CasDocument *document, int *number, const char *title) {
  g_autofree char *heading = g_strdup_printf("%d. %s", ++*number, title);
  cas_document_add(document, CAS_BLOCK_HEADING, heading);
}

static void add_data(CasDocument *document, const CasStudy *study) {
  for (int d = 0; d < (int)study->plan->datasets->len; d++) {
    g_autofree char *text = cas_methods_of_data(study, d);
    g_autofree char *checksum = cas_describe_checksum(cas_plan_data(study->plan, d));
    cas_document_add(document, CAS_BLOCK_PARAGRAPH, text);
    cas_document_add(document, CAS_BLOCK_SMALL_PRINT, checksum);
  }
}

static void add_differences(CasDocument *document) {
  g_auto(GStrv) lines = g_strsplit(cas_gedeon_differences(), "\n", -1);
  GPtrArray *items = cas_sentences_new();
  for (char **line = lines; *line; line++)
    if (g_str_has_prefix(*line, "- "))
      g_ptr_array_add(items, g_strdup(*line + 2));
  cas_document_add(document, CAS_BLOCK_SUBHEADING, _("Differences from the paper's protocol"));
  cas_document_take_list(document, CAS_BLOCK_BULLETS, items);
}

static void add_method(CasDocument *document, const CasStudy *study) {
  g_autoptr(GPtrArray) algorithms = cas_methods_algorithms(study->plan);
  GPtrArray *items = cas_sentences_new();
  for (guint i = 0; i < algorithms->len; i++)
    g_ptr_array_add(items, cas_describe_algorithm(algorithms->pdata[i]));
  cas_document_take_list(document, CAS_BLOCK_BULLETS, items);
  g_autoptr(GPtrArray) paragraphs = cas_methods_of_study(study);
  for (guint i = 0; i < paragraphs->len; i++)
    cas_document_add(document, CAS_BLOCK_PARAGRAPH, paragraphs->pdata[i]);
  if (cas_is_gedeon_study(study))
    add_differences(document);
}

static void add_command(CasDocument *document, const char *introduction, const char *recorded,
                        gboolean keeps_output) {
  g_autofree char *command = cas_printable_command(recorded, keeps_output);
  if (!command)
    return;
  cas_document_add(document, CAS_BLOCK_PARAGRAPH, introduction);
  cas_document_add(document, CAS_BLOCK_CODE, command);
}

static void add_repeating(CasDocument *document, const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  g_autofree char *introduction = g_strdup_printf(
      _("With Cascade Lab %s, and the data where it was, this gives the same figures but for the "
        "times. Another version, or another kind of processor, may give others."),
      plan->version);
  add_command(document, introduction, plan->command, plan->paper != NULL);
  const char *doubt = NULL;
  for (guint slot = 0; !doubt && slot < study->trials->len; slot++) {
    const CasTrial *trial = study->trials->pdata[slot];
    doubt = trial && trial->result ? cas_repeat_doubt(trial->result) : NULL;
  }
  cas_document_add(document, CAS_BLOCK_SMALL_PRINT, doubt);
  for (int e = 0; e < (int)plan->entrants->len; e++)
    if (cas_plan_entrant(plan, e)->is_outside) {
      cas_document_add(document, CAS_BLOCK_SMALL_PRINT,
                       _("It does not repeat results from other tools."));
      break;
    }
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    int winner = cas_sweep_winner(study, d);
    g_autofree char *command = winner < 0 ? NULL : cas_sweep_train_command(plan, d, winner);
    g_autofree char *text =
        g_strdup_printf(_("To train the winner on %s:"), cas_plan_data(plan, d)->name);
    add_command(document, text, command, TRUE);
  }
}

CasDocument *cas_study_document(const CasStudy *study, gboolean greyscale) {
  g_autofree char *title = title_of(study->plan);
  g_autofree char *subtitle = subtitle_of(study);
  g_autofree char *answer = cas_study_answer(study);
  CasDocument *document = cas_document_new(title, subtitle, greyscale);
  cas_document_add(document, CAS_BLOCK_ANSWER, answer);
  cas_add_main_figure(document, study);
  int number = 0;
  add_section(document, &number, _("Data"));
  add_data(document, study);
  add_section(document, &number, _("Method"));
  add_method(document, study);
  add_section(document, &number, _("Results"));
  cas_add_results(document, study);
  add_section(document, &number, _("What is and is not significant"));
  cas_document_take_list(document, CAS_BLOCK_BULLETS, cas_study_significance(study));
  add_section(document, &number, _("Settings as they were used"));
  cas_document_take_list(document, CAS_BLOCK_FACTS, cas_methods_settings(study));
  if (study->plan->command) {
    add_section(document, &number, _("To repeat it"));
    add_repeating(document, study);
  }
  cas_document_add(document, CAS_BLOCK_HEADING, _("References"));
  cas_document_take_list(document, CAS_BLOCK_REFERENCES, cas_study_references(study));
  return document;
}
