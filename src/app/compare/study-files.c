#include "app/compare/study-files.h"

#include "app/session/study-work.h"
#include "app/widgets/dialogs.h"
#include "core/error.h"
#include "core/file.h"

#define PATH_KEY "cas-outside-results"

static CasStudyModel *model_of(gpointer page) {
  return cas_session_get_study(cas_session_of(page));
}

static GtkWindow *window_of(gpointer page) {
  return GTK_WINDOW(gtk_widget_get_root(page));
}

static void save_report(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer model) {
  cas_study_model_save(model, CAS_SAVE_REPORT, path);
}

static void save_splits(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer model) {
  cas_study_model_save(model, CAS_SAVE_SPLITS, path);
}

static void save_animation(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer model) {
  cas_study_model_save(model, CAS_SAVE_ANIMATION, path);
}

static void ask_to_save(CasSessionPage *page, const char *title, const char *what,
                        const CasFileType *types, int n_types,
                        void (*save)(GtkWindow *window, const char *path, gpointer model)) {
  g_autofree char *stem =
      cas_study_file_stem(cas_study_model_get_study(model_of(page))->plan, what);
  cas_ask_file_to_save(window_of(page), title, stem, types, n_types, save,
                       g_object_ref(model_of(page)), g_object_unref);
}

void cas_ask_for_report(CasSessionPage *page) {
  const CasFileType types[] = {{_("Web page"), ".html"}, {_("PDF document"), ".pdf"}};
  /* A comparison and a sweep of the same data are often handed in together. */
  gboolean is_sweep = cas_study_model_get_study(model_of(page))->plan->axes->len > 0;
  ask_to_save(page, _("Save Report"), is_sweep ? "sweep-report" : "report", types,
              G_N_ELEMENTS(types), save_report);
}

void cas_ask_for_splits(CasSessionPage *page) {
  ask_to_save(page, _("Export the Splits"), "splits", &(CasFileType){_("CSV table"), ".csv"}, 1,
              save_splits);
}

void cas_ask_for_animation(CasSessionPage *page) {
  ask_to_save(page, _("Save Animation"), "race", &(CasFileType){_("Animated PNG"), ".png"}, 1,
              save_animation);
}

static void on_report_folder(GtkWidget *page, const char *folder) {
  cas_study_model_save(model_of(page), CAS_SAVE_REPORT_FOLDER, folder);
}

void cas_ask_for_report_folder(CasSessionPage *page) {
  cas_ask_folder(GTK_WIDGET(page), _("Choose Where the Report’s Folder Goes"), on_report_folder);
}

static void add_outside(GtkWidget *page) {
  cas_study_model_add_outside(model_of(page), g_object_get_data(G_OBJECT(page), PATH_KEY));
}

static gboolean has_outside(const CasStudyPlan *plan, const char *name) {
  for (int entrant = 0; entrant < (int)plan->entrants->len; entrant++)
    if (cas_plan_entrant(plan, entrant)->is_outside &&
        g_str_equal(cas_plan_entrant(plan, entrant)->label, name))
      return TRUE;
  return FALSE;
}

static void on_outside_file(GtkWidget *page, const char *path) {
  g_autofree char *name = g_strstrip(cas_file_stem(path));
  g_autofree char *question =
      g_strdup_printf(_("The study has results named “%s” already, which would be lost."), name);
  g_object_set_data_full(G_OBJECT(page), PATH_KEY, g_strdup(path), g_free);
  if (has_outside(cas_study_model_get_study(model_of(page))->plan, name))
    cas_confirm(window_of(page), _("Replace the Results?"), question, _("_Replace"),
                G_CALLBACK(add_outside), page);
  else
    add_outside(page);
}

void cas_ask_for_outside_results(CasSessionPage *page) {
  cas_ask_data_file(GTK_WIDGET(page), _("Add Another Tool’s Results"), on_outside_file);
}

static void on_study_folder(GtkWidget *page, const char *folder) {
  cas_study_model_open(model_of(page), folder);
}

void cas_ask_for_study(CasSessionPage *page) {
  cas_ask_folder(GTK_WIDGET(page), _("Open a Study’s Folder"), on_study_folder);
}

static void on_proben1_folder(GtkWidget *page, const char *folder) {
  cas_study_model_start_gedeon(model_of(page), folder);
}

void cas_ask_for_proben1(CasSessionPage *page) {
  cas_ask_folder(GTK_WIDGET(page), _("Choose the Proben1 Folder"), on_proben1_folder);
}
