#include "core/file.h"
#include "figures/study/figures.h"
#include "study/report/contents.h"
#include "study/report/placing.h"

/* Takes the text. */
static gboolean write_text(const char *folder, const char *stem, const char *extension, char *text,
                           GError **error) {
  g_autofree char *owned = text;
  g_autofree char *name = g_strconcat(stem, extension, NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return cas_file_write(path, owned, strlen(owned), error);
}

static gboolean write_figure(const CasStudyFigure *entry, const CasScene *scene,
                             const CasPage *page, const char *folder, GError **error) {
  static const char *const extensions[] = {".pdf", ".svg", ".png"};
  g_autofree char *stem = g_strconcat(entry->figure.id, scene->side_by_side ? "-panels" : "", NULL);
  CasPage own = *page;
  /* Panels need the width of the page. */
  if (scene->side_by_side || entry->figure.is_large) {
    own.width_mm = fmax(own.width_mm, CAS_TWO_COLUMNS_MM);
    own.height_mm =
        18 + 58 * ceil(MAX(cas_study_count_panels(scene->study, scene->dataset), 1) / 3.0);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(extensions); i++) {
    g_autofree char *name = g_strconcat(stem, extensions[i], NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!cas_figure_write(&entry->figure, scene, &own, path, error))
      return FALSE;
  }
  g_autoptr(CasTextTable) numbers = entry->numbers ? entry->numbers(scene) : NULL;
  return !numbers || write_text(folder, stem, ".csv", cas_text_table_to_csv(numbers), error);
}

static gboolean write_figures(const CasStudy *study, int dataset, const CasPage *page,
                              const char *report, GError **error) {
  /* A name that LaTeX's \includegraphics and every file system take. */
  g_autofree char *plain = g_str_to_ascii(cas_plan_data(study->plan, dataset)->name, "C");
  g_autofree char *name = g_strdup_printf(
      "%d-%.40s", dataset + 1, g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-'));
  g_autofree char *figures = g_build_filename(report, "figures", NULL);
  g_autofree char *folder = g_build_filename(figures, name, NULL);
  gboolean written = cas_file_make_folder(folder, error);
  for (int i = 0; written && cas_study_figure_at(i); i++) {
    const CasStudyFigure *entry = cas_study_figure_at(i);
    gboolean of_all = entry->figure.of_all_data;
    if (cas_study_figure_objection(entry, study, dataset) || (of_all && dataset > 0))
      continue;
    for (int panels = 0; written && panels <= entry->has_panels; panels++)
      written = write_figure(
          entry, &(CasScene){.study = study, .dataset = dataset, .side_by_side = panels}, page,
          of_all ? figures : folder, error);
  }
  return written;
}

static gboolean write_tables(const CasStudy *study, const char *report, GError **error) {
  g_autofree char *folder = g_build_filename(report, "tables", NULL);
  g_autoptr(GPtrArray) ids = g_ptr_array_new();
  g_autoptr(GPtrArray) tables = cas_study_tables(study, TRUE, ids);
  gboolean written = cas_file_make_folder(folder, error);
  for (guint i = 0; written && i < tables->len; i++)
    written =
        write_text(folder, ids->pdata[i], ".csv", cas_text_table_to_csv(tables->pdata[i]), error) &&
        write_text(folder, ids->pdata[i], ".md", cas_text_table_to_markdown(tables->pdata[i]),
                   error) &&
        write_text(folder, ids->pdata[i], ".tex", cas_text_table_to_latex(tables->pdata[i]), error);
  return written;
}

typedef struct {
  const CasStudy *study;
  const CasPage *page;
} Report;

static gboolean write_all(const char *folder, gconstpointer data, GError **error) {
  const CasStudy *study = ((const Report *)data)->study;
  const CasPage *page = ((const Report *)data)->page;
  g_autoptr(CasTextTable) runs = cas_study_runs_table(study, -1);
  const char *command = study->plan->command;
  gboolean written = write_tables(study, folder, error) &&
                     write_text(folder, "runs", ".csv", cas_text_table_to_csv(runs), error) &&
                     (!command || write_text(folder, "repeat", ".sh",
                                             g_strdup_printf("#!/bin/sh\n%s\n", command), error));
  for (int dataset = 0; written && dataset < (int)study->plan->datasets->len; dataset++)
    written = write_figures(study, dataset, page, folder, error);
  return written && write_text(folder, "methods", ".md", cas_study_methods(study), error);
}

gboolean cas_study_write_report(const CasStudy *study, const CasPage *page, const char *folder,
                                GError **error) {
  return cas_report_place(folder, write_all, &(Report){study, page}, error);
}
