#include "app/predict/predict-table.h"

#include "app/widgets/blank-list.h"
#include "core/error.h"
#include "model/case-steps.h"
#include "model/results.h"

#define MAX_TARGETS 6
#define MAX_FILE_COLUMNS 12
#define FLAGS_WIDTH 200
#define MAX_CHARACTERS 32

/* What all columns share. Each has a reference to the prediction. */
typedef struct {
  CasPrediction *prediction;
  gboolean flagged_only;
  double level;
} Rows;

/* `index` is a target, or a column of the file. The text may be NULL. A column without
 * such a function shows intervals. */
typedef char *CellText(const CasPrediction *prediction, int row, int index);

static gboolean are_sequences(const CasPrediction *prediction) {
  return prediction->model->encoding->sequences == CAS_SEQUENCES_WHOLE;
}

static char *number_text(const CasPrediction *prediction, int row, G_GNUC_UNUSED int index) {
  const CasColumn *names =
      are_sequences(prediction) ? cas_cases_sequence_names(prediction->cases) : NULL;
  return names ? cas_column_text(names, row) : g_strdup_printf("%d", row + 1);
}

static char *file_text(const CasPrediction *prediction, int row, int column) {
  return cas_column_text(cas_table_column(prediction->cases->table, column), row);
}

static char *probability_text(const CasPrediction *prediction, int row, G_GNUC_UNUSED int index) {
  const float *outputs = cas_prediction_outputs(prediction, row);
  if (!outputs)
    return NULL;
  g_autofree float *probabilities = g_new0(float, prediction->model->n_classes);
  cas_model_probabilities(prediction->model, outputs, probabilities);
  return g_strdup_printf(_("%.1f%%"), 100 * probabilities[cas_prediction_class(prediction, row)]);
}

static gboolean is_wrong(const CasPrediction *prediction, int row) {
  double actual = cas_prediction_actual(prediction, row, 0);
  return prediction->model->n_classes > 0 && !isnan(actual) &&
         actual != cas_prediction_class(prediction, row);
}

static char *actual_text(const CasPrediction *prediction, int row, int target) {
  g_autofree char *text =
      cas_cases_text(prediction->cases, (int)prediction->model->inputs->len + target, row);
  return is_wrong(prediction, row) ? g_strconcat("≠ ", text, NULL) : g_steal_pointer(&text);
}

static char *flags_text(const CasPrediction *prediction, int row, G_GNUC_UNUSED int index) {
  return cas_prediction_describe_flags(prediction, row);
}

typedef struct {
  CellText *text;
  int index;
  const char *style;
  gboolean is_numeric;
  Rows rows;
} Column;

static void free_column(gpointer column) {
  cas_prediction_unref(((Column *)column)->rows.prediction);
  g_free(column);
}

static void set_up_cell(const Column *column, GtkListItem *item) {
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "xalign", column->is_numeric ? 1.0 : 0.0, "single-line-mode",
                   TRUE, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", MAX_CHARACTERS, NULL);
  gtk_widget_add_css_class(label, column->style);
  gtk_list_item_set_child(item, label);
  gtk_list_item_set_activatable(item, FALSE);
}

static void bind_cell(const Column *column, GtkListItem *item) {
  const CasPrediction *prediction = column->rows.prediction;
  int row = (int)gtk_list_item_get_position(item);
  if (column->rows.flagged_only)
    row = g_array_index(prediction->flagged, int, row);
  GtkWidget *label = gtk_list_item_get_child(item);
  g_autofree char *text =
      column->text
          ? column->text(prediction, row, column->index)
          : cas_prediction_describe_interval(prediction, row, column->index, column->rows.level);
  glong length = text ? g_utf8_strlen(text, -1) : 0;
  gtk_label_set_text(GTK_LABEL(label), text ? text : "");
  gtk_widget_set_tooltip_text(label,
                              length > MAX_CHARACTERS || column->text == flags_text ? text : NULL);
  if (column->text == actual_text && is_wrong(prediction, row))
    gtk_widget_add_css_class(label, "error");
  else
    gtk_widget_remove_css_class(label, "error");
}

static void add_column(GtkColumnView *view, const char *title, Column contents) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  Column *column = g_memdup2(&contents, sizeof contents);
  cas_prediction_ref(column->rows.prediction);
  g_object_set_data_full(G_OBJECT(factory), "column", column, free_column);
  g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_cell), column);
  g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_cell), column);
  g_autoptr(GtkColumnViewColumn) added = gtk_column_view_column_new(title, factory);
  gtk_column_view_column_set_resizable(added, TRUE);
  if (column->text == flags_text)
    gtk_column_view_column_set_fixed_width(added, FLAGS_WIDTH);
  gtk_column_view_append_column(view, added);
}

/* As they were typed, so that each answer can be told by its row's name or date. */
static void add_file_columns(GtkColumnView *view, Rows rows) {
  const CasTable *table = rows.prediction->cases->table;
  for (int c = 0; c < MIN((int)table->columns->len, MAX_FILE_COLUMNS); c++)
    add_column(view, cas_table_column(table, c)->name,
               (Column){file_text, c, "dim-label", FALSE, rows});
}

static void add_target(GtkColumnView *view, Rows rows, int target) {
  const CasModel *model = rows.prediction->model;
  gboolean numeric = model->n_classes == 0;
  g_autofree char *title =
      model->targets->len > 1 ? cas_model_output_name(model, target) : g_strdup(_("Prediction"));
  add_column(view, title, (Column){cas_prediction_label, target, "heading", numeric, rows});
  g_autofree char *interval = g_strdup_printf(_("%g%% Interval"), rows.level);
  if (rows.level > 0)
    add_column(view, interval, (Column){NULL, target, "numeric", TRUE, rows});
  if (!numeric)
    add_column(view, _("Probability"), (Column){probability_text, 0, "numeric", TRUE, rows});
  if (cas_prediction_has_actual(rows.prediction, target))
    add_column(view, _("Actual"), (Column){actual_text, target, "numeric", numeric, rows});
}

void cas_predict_table_fill(GtkColumnView *view, CasPrediction *prediction, gboolean flagged_only,
                            double level) {
  GListModel *columns = gtk_column_view_get_columns(view);
  gtk_column_view_set_model(view, NULL);
  while (g_list_model_get_n_items(columns) > 0) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, 0);
    gtk_column_view_remove_column(view, column);
  }
  if (!prediction)
    return;
  Rows rows = {prediction, flagged_only, level};
  add_column(view, are_sequences(prediction) ? _("Sequence") : _("Row"),
             (Column){number_text, 0, "dim-label", TRUE, rows});
  for (int target = 0; target < MIN((int)prediction->model->targets->len, MAX_TARGETS); target++)
    add_target(view, rows, target);
  if (prediction->flagged->len > 0)
    add_column(view, _("Flags"), (Column){flags_text, 0, "warning", FALSE, rows});
  if (!are_sequences(prediction))
    add_file_columns(view, rows);
  g_autoptr(GtkNoSelection) selection = gtk_no_selection_new(
      cas_blank_list_new(flagged_only ? prediction->flagged->len : (guint)prediction->n_rows));
  gtk_column_view_set_model(view, GTK_SELECTION_MODEL(selection));
}
