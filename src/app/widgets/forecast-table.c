#include "app/widgets/forecast-table.h"

#include "core/error.h"

#include <math.h>

#define MAX_CHARACTERS 26

typedef enum { SERIES, TIME, PREDICTION, LOW, HIGH, N_COLUMNS } Column;

static const char *const titles[] = {N_("Series"), N_("Time"), N_("Forecast"), N_("Low"),
                                     N_("High")};

static Column first_column(const CasForecast *forecast, int series) {
  return series == 0 && forecast->history->n_series > 1 ? SERIES : TIME;
}

static guint count_rows(const CasForecast *forecast, int series) {
  return (guint)forecast->horizon * (series > 0 ? 1 : forecast->history->n_series);
}

/* A series' numbers all have the decimals that give its narrowest interval three digits. */
static int count_decimals(const CasOutlook *outlook) {
  const CasForecastStep *first = outlook->steps;
  double width = fmax(first->high - first->low, 1e-6 * fabs(first->prediction));
  return width > 0 ? (int)CLAMP(2 - floor(log10(width)), 0, 12) : 0;
}

static char *cell_text(const CasForecast *forecast, int series, guint row, Column column,
                       int more_decimals) {
  int index = series > 0 ? series - 1 : (int)(row / forecast->horizon);
  int h = (int)(row % forecast->horizon);
  const CasOutlook *outlook = cas_outlook_at(forecast->ahead, index);
  const CasSeries *own = &forecast->history->series[index];
  if (column == SERIES)
    return g_strdup(own->name);
  if (column == TIME)
    return cas_clock_label(&forecast->format->clock, own->first + outlook->origin + h);
  const CasForecastStep *step = &outlook->steps[h];
  return g_strdup_printf("%.*f", count_decimals(outlook) + more_decimals,
                         (double[]){step->prediction, step->low, step->high}[column - PREDICTION]);
}

char *cas_forecast_table_text(const CasForecast *forecast, int series) {
  GString *text = g_string_new(NULL);
  for (guint row = 0; row <= count_rows(forecast, series); row++)
    for (Column column = first_column(forecast, series); column < N_COLUMNS; column++) {
      g_autofree char *cell =
          row == 0 ? g_strdup(_(titles[column])) : cell_text(forecast, series, row - 1, column, 2);
      /* A spreadsheet would take such a name for a formula. */
      if (column == SERIES && *cell && strchr("=+-@\"", *cell))
        g_string_append_c(text, '\'');
      g_string_append(text, g_strdelimit(cell, "\t\r\n", ' '));
      g_string_append_c(text, column == HIGH ? '\n' : '\t');
    }
  return g_string_free(text, FALSE);
}

/* A list of rows whose items hold nothing, so that millions cost nothing. */
G_DECLARE_FINAL_TYPE(CasForecastRows, cas_forecast_rows, CAS, FORECAST_ROWS, GObject)

struct _CasForecastRows {
  GObject parent;
  CasForecast *forecast;
  int series;
};

static GType get_item_type(G_GNUC_UNUSED GListModel *list) {
  return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *list) {
  return count_rows(CAS_FORECAST_ROWS(list)->forecast, CAS_FORECAST_ROWS(list)->series);
}

static gpointer get_item(GListModel *list, guint position) {
  return position < get_n_items(list) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_init(GListModelInterface *list) {
  *list = (GListModelInterface){list->g_iface, get_item_type, get_n_items, get_item};
}

G_DEFINE_FINAL_TYPE_WITH_CODE(CasForecastRows, cas_forecast_rows, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_init))

static void finalize(GObject *object) {
  cas_forecast_unref(CAS_FORECAST_ROWS(object)->forecast);
  G_OBJECT_CLASS(cas_forecast_rows_parent_class)->finalize(object);
}

static void cas_forecast_rows_class_init(CasForecastRowsClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void cas_forecast_rows_init(G_GNUC_UNUSED CasForecastRows *self) {}

static void set_up_cell(G_GNUC_UNUSED GObject *factory, GtkListItem *item, gpointer data) {
  Column column = GPOINTER_TO_INT(data);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", column > TIME ? 1.0 : 0.0,
                                  "single-line-mode", TRUE, NULL);
  if (column == SERIES)
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", MAX_CHARACTERS, NULL);
  gtk_widget_add_css_class(label, "numeric");
  if (column == PREDICTION)
    gtk_widget_add_css_class(label, "heading");
  gtk_list_item_set_child(item, label);
  gtk_list_item_set_activatable(item, FALSE);
}

static void bind_cell(GObject *factory, GtkListItem *item, gpointer column) {
  const CasForecastRows *rows = g_object_get_data(factory, "rows");
  g_autofree char *text = cell_text(rows->forecast, rows->series, gtk_list_item_get_position(item),
                                    GPOINTER_TO_INT(column), 0);
  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)), text);
}

void cas_forecast_table_fill(GtkColumnView *view, CasForecast *forecast, int series) {
  GListModel *columns = gtk_column_view_get_columns(view);
  gtk_column_view_set_model(view, NULL);
  while (g_list_model_get_n_items(columns) > 0) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, 0);
    gtk_column_view_remove_column(view, column);
  }
  if (!forecast)
    return;
  CasForecastRows *rows = g_object_new(cas_forecast_rows_get_type(), NULL);
  rows->forecast = cas_forecast_ref(forecast);
  rows->series = series;
  for (Column column = first_column(forecast, series); column < N_COLUMNS; column++) {
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data_full(G_OBJECT(factory), "rows", g_object_ref(rows), g_object_unref);
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), GINT_TO_POINTER(column));
    g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), GINT_TO_POINTER(column));
    g_autoptr(GtkColumnViewColumn) added = gtk_column_view_column_new(_(titles[column]), factory);
    gtk_column_view_column_set_expand(added, column <= TIME);
    gtk_column_view_append_column(view, added);
  }
  g_autoptr(GtkNoSelection) selection = gtk_no_selection_new(G_LIST_MODEL(rows));
  gtk_column_view_set_model(view, GTK_SELECTION_MODEL(selection));
}
