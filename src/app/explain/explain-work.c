#include "app/explain/explain-work.h"

#include "core/error.h"
#include "data/pictures/rows.h"

static CasExplainedRows *load_file(CasExplainWork *self, GError **error) {
  const char *source = self->choices->source;
  self->kind = cas_source_kind(source);
  self->sheets = cas_source_sheets(source);
  g_autoptr(CasPrediction) prediction =
      cas_data_choices_predict(self->choices, self->model, &self->progress, self->wanted, error);
  return prediction ? cas_explained_rows_of_file(self->run, prediction) : NULL;
}

/* A run keeps the pixels that its model reads, but not the pictures behind features. */
static char *describe_lost_pictures(const CasExplainedRows *rows) {
  const CasTable *table = rows->prediction->cases->table;
  if (!rows->kept || !table->pictures)
    return NULL;
  gboolean has_features = table->pictures->features != NULL;
  if (!cas_table_picture_path(table, 0))
    return has_features ? g_strdup(_("The run keeps the pictures’ features only. To see the "
                                     "pictures, drop their file here."))
                        : NULL;
  const char *first = NULL;
  int count = 0;
  for (int row = 0; row < table->n_rows; row++) {
    const char *path = cas_table_picture_path(table, row);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && count++ == 0)
      first = path;
  }
  if (!first)
    return NULL;
  g_autofree char *name = g_filename_display_name(first);
  g_autofree char *lost =
      g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d picture has moved since training: %s.",
                                  "%d pictures have moved since training, such as %s.", count),
                      count, name);
  return g_strjoin(" ", lost,
                   has_features ? _("To see them, drop their folder here.")
                                : _("The pixels that the run keeps are shown instead."),
                   NULL);
}

static char *describe_left_out(const CasExplainedRows *rows) {
  int all = rows->kept ? rows->run->setup->n_rows[rows->part] : 0;
  if (!rows->model->encoding->pictures || rows->prediction->n_rows >= all)
    return NULL;
  return g_strdup_printf(_("The run keeps only %d of this part’s %d pictures. To see every "
                           "mistake, drop their folder here."),
                         rows->prediction->n_rows, all);
}

gboolean cas_explain_work_do(gpointer work, GError **error) {
  CasExplainWork *self = work;
  self->rows = self->choices ? load_file(self, error)
                             : cas_explained_rows_of_part(self->run, self->model, self->part,
                                                          self->wanted, error);
  if (!self->rows)
    return FALSE;
  g_autoptr(GError) why_not = NULL;
  if (!cas_check_rows_stand_alone(self->model, &why_not)) {
    self->note = g_strdup(why_not->message);
    return TRUE;
  }
  self->note = describe_lost_pictures(self->rows);
  if (!self->note)
    self->note = describe_left_out(self->rows);
  if (!self->background)
    self->background = cas_background_new(self->rows, self->wanted, error);
  return self->background != NULL;
}

void cas_explain_work_free(gpointer work) {
  CasExplainWork *self = work;
  g_object_unref(self->wanted);
  cas_run_unref(self->run);
  cas_model_unref(self->model);
  g_clear_pointer(&self->choices, cas_data_choices_free);
  g_strfreev(self->sheets);
  g_clear_pointer(&self->rows, cas_explained_rows_unref);
  g_clear_pointer(&self->background, cas_background_unref);
  g_free(self->note);
  g_free(self);
}
