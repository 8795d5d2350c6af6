#include "app/data/data-columns.h"

#include "app/data/data-chart.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "data/typing/notation.h"

#include <math.h>

#define MAX_LISTED_CATEGORIES 6

enum { NAME, CHART, TYPE, ROLE, MISSING, VALUES, N_FIELDS };

static const int field_widths[N_FIELDS] = {150, 88, 72, 72, 56, 60};

struct _CasDataColumns {
  AdwBin parent;
  GtkBox *titles;
  GtkListView *column_list;
  GtkLabel *selected;
  GtkBox *role_buttons;
  GtkMenuButton *type_menu;

  CasDataModel *model;
  GtkStringList *names;
  GtkSelectionModel *selection;
  GHashTable *bound; /* GtkListItem */
};

G_DEFINE_FINAL_TYPE(CasDataColumns, cas_data_columns, ADW_TYPE_BIN)

/* Labels ask for no width of their own, so that the fields of all rows line up. */
static GtkWidget *new_field(int field, gboolean is_title) {
  GtkWidget *widget =
      field == CHART && !is_title
          ? g_object_new(cas_data_chart_get_type(), "height-request", 22, "valign",
                         GTK_ALIGN_CENTER, NULL)
          : g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 3,
                         "single-line-mode", TRUE, "xalign", field == MISSING ? 1.0 : 0.0, NULL);
  g_object_set(widget, "width-request", field_widths[field], "hexpand", field == VALUES, NULL);
  return widget;
}

static void on_setup(G_GNUC_UNUSED CasDataColumns *self, GtkListItem *item) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
  for (int field = 0; field < N_FIELDS; field++)
    gtk_box_append(GTK_BOX(box), new_field(field, FALSE));
  gtk_list_item_set_child(item, box);
}

/* A large number keeps its whole part, which reads better than an exponent. */
static char *round_number(double number, int digits) {
  gboolean whole = fabs(number) >= pow(10, digits - 1) && fabs(number) < 1e15;
  return whole ? g_strdup_printf("%.0f", number) : g_strdup_printf("%.*g", digits, number);
}

static char *describe_range(const CasColumn *column, const CasSpread *spread) {
  const CasNotation *notation = &column->notation;
  if (notation->form == CAS_FORM_DATE || notation->form == CAS_FORM_DURATION) {
    g_autofree char *first = cas_notation_write_value(notation, spread->low);
    g_autofree char *last = cas_notation_write_value(notation, spread->high);
    return g_strdup_printf(_("%s to %s"), first, last);
  }
  g_autofree char *low = round_number(spread->low, 6);
  g_autofree char *high = round_number(spread->high, 6);
  g_autofree char *mean = round_number(spread->mean, 4);
  g_autofree char *end = g_strjoin(" ", high, notation->unit, NULL);
  return g_strdup_printf(_("%s to %s, mean %s"), low, end, mean);
}

char *cas_describe_values(const CasColumn *column, const CasSpread *spread) {
  if (!cas_column_has_labels(column))
    return spread->count == 0 ? g_strdup("") : describe_range(column, spread);
  GString *text = g_string_new(NULL);
  if (column->categories->len > 2)
    g_string_printf(text, "%u: ", column->categories->len);
  for (guint i = 0; i < MIN(column->categories->len, MAX_LISTED_CATEGORIES); i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)column->categories->pdata[i]);
  return g_string_free(
      g_string_append(text, column->categories->len > MAX_LISTED_CATEGORIES ? ", …" : ""), FALSE);
}

static void set_label(GtkWidget *label, const char *text, const char *style, const char *tooltip) {
  gtk_label_set_text(GTK_LABEL(label), text);
  gtk_widget_set_css_classes(label, (const char *[]){style, NULL});
  gtk_widget_set_tooltip_text(label, tooltip);
}

/* A picture's pixels or features are not listed: its file's column stands for them. */
static int first_listed(const CasTable *table) {
  return table ? cas_table_n_picture_values(table) : 0;
}

static void fill_item(CasDataColumns *self, GtkListItem *item) {
  static const char *const role_styles[] = {NULL, "data-target", "dim-label", "data-group"};
  const CasDataState *state = cas_data_model_get_state(self->model);
  guint index = gtk_list_item_get_position(item) + first_listed(state->table);
  if (!state->table || index >= state->table->columns->len)
    return;
  const CasColumn *column = cas_table_column(state->table, (int)index);
  const CasHistogram *histogram =
      (const CasHistogram *)g_bytes_get_data(state->histograms, NULL) + index;
  CasRole role = cas_data_state_role(state, (int)index);
  const char *reason =
      state->draft && role == CAS_ROLE_IGNORE ? state->draft->reasons[index] : NULL;
  GtkWidget *fields[N_FIELDS] = {gtk_widget_get_first_child(gtk_list_item_get_child(item))};
  for (int field = 1; field < N_FIELDS; field++)
    fields[field] = gtk_widget_get_next_sibling(fields[field - 1]);

  g_autofree char *missing = g_strdup_printf("%d", column->missing);
  g_autofree char *values = cas_describe_values(
      column, (const CasSpread *)g_bytes_get_data(state->spreads, NULL) + index);
  g_autofree char *left_out = reason ? g_strdup_printf(_("Left out: %s"), reason) : NULL;
  g_autofree char *note =
      column->problem ? cas_without_options(column->problem) : g_strdup(left_out);
  set_label(fields[NAME], column->name, role_styles[role], column->name);
  cas_data_chart_set_counts(CAS_DATA_CHART(fields[CHART]), histogram->counts,
                            column->type == CAS_COLUMN_TEXT ? 0 : histogram->n_bins);
  gtk_widget_set_css_classes(
      fields[CHART], (const char *[]){role == CAS_ROLE_IGNORE ? "dim-label" : "accent", NULL});
  set_label(fields[TYPE], cas_column_type_label(column->type),
            role == CAS_ROLE_IGNORE ? "dim-label" : NULL, NULL);
  set_label(fields[ROLE], cas_data_state_role_label(state, (int)index), role_styles[role],
            left_out);
  set_label(fields[MISSING], missing, column->missing > 0 ? "warning" : "dim-label", NULL);
  set_label(fields[VALUES], note ? note : values, column->problem ? "error" : "dim-label",
            column->problem ? note : values);
}

static void on_bind(CasDataColumns *self, GtkListItem *item) {
  g_hash_table_add(self->bound, item);
  fill_item(self, item);
}

static void on_unbind(CasDataColumns *self, GtkListItem *item) {
  g_hash_table_remove(self->bound, item);
}

static void on_selected(CasDataColumns *self) {
  g_autoptr(GtkBitset) set = gtk_selection_model_get_selection(self->selection);
  guint count = gtk_bitset_get_size(set);
  g_autofree char *text = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%u column selected", "%u columns selected", count), count);
  gtk_label_set_text(self->selected, count > 0 ? text : _("Select columns to change them"));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "columns.role", count > 0);
  gtk_widget_set_sensitive(GTK_WIDGET(self->type_menu), count > 0);
}

static void change_selected(GtkWidget *widget, const char *action, GVariant *parameter) {
  CasDataColumns *self = CAS_DATA_COLUMNS(widget);
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  gboolean is_role = g_str_equal(action, "columns.role");
  int value = g_variant_get_int32(parameter);
  for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->names)); i++)
    if (gtk_selection_model_is_selected(self->selection, i) &&
        !(is_role && value == CAS_ROLE_GROUP && names->len > 0))
      g_ptr_array_add(names, (gpointer)gtk_string_list_get_string(self->names, i));
  if (is_role)
    cas_data_choices_set_role(cas_data_model_edit(self->model), (const char *const *)names->pdata,
                              value);
  else
    cas_data_choices_set_type(cas_data_model_edit(self->model), (const char *const *)names->pdata,
                              value);
  cas_data_model_apply(self->model, !is_role);
}

/* The selection and the scroll position last as long as the names stay the same. */
static void on_changed(CasDataColumns *self) {
  const CasTable *table = cas_data_model_get_state(self->model)->table;
  guint listed = g_list_model_get_n_items(G_LIST_MODEL(self->names));
  guint count = table ? table->columns->len - first_listed(table) : 0;
  g_autofree const char **names = g_new0(const char *, count + 1);
  gboolean same = listed == count;
  for (guint c = 0; c < count; c++) {
    names[c] = cas_table_column(table, first_listed(table) + (int)c)->name;
    same = same && g_str_equal(names[c], gtk_string_list_get_string(self->names, c));
  }
  if (!same) {
    gtk_string_list_splice(self->names, 0, listed, NULL);
    gtk_string_list_splice(self->names, 0, 0, names);
  }
  g_autoptr(GList) items = same ? g_hash_table_get_keys(self->bound) : NULL;
  for (GList *item = items; item; item = item->next)
    fill_item(self, item->data);
  on_selected(self);
}

void cas_data_columns_set_model(CasDataColumns *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  CasDataColumns *self = CAS_DATA_COLUMNS(object);
  g_clear_object(&self->model);
  g_object_unref(self->selection);
  g_hash_table_unref(self->bound);
  G_OBJECT_CLASS(cas_data_columns_parent_class)->finalize(object);
}

static void cas_data_columns_class_init(CasDataColumnsClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_install_action(widget, "columns.role", "i", change_selected);
  gtk_widget_class_install_action(widget, "columns.type", "i", change_selected);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("data/data-columns"));
  gtk_widget_class_bind_template_child(widget, CasDataColumns, titles);
  gtk_widget_class_bind_template_child(widget, CasDataColumns, column_list);
  gtk_widget_class_bind_template_child(widget, CasDataColumns, selected);
  gtk_widget_class_bind_template_child(widget, CasDataColumns, role_buttons);
  gtk_widget_class_bind_template_child(widget, CasDataColumns, type_menu);
  gtk_widget_class_bind_template_callback(widget, on_setup);
  gtk_widget_class_bind_template_callback(widget, on_bind);
  gtk_widget_class_bind_template_callback(widget, on_unbind);
}

static void add_commands(CasDataColumns *self) {
  static const struct {
    CasRole role;
    const char *tooltip;
  } roles[] = {{CAS_ROLE_INPUT, N_("Learn from These Columns")},
               {CAS_ROLE_TARGET, N_("Predict These Columns")},
               {CAS_ROLE_GROUP, N_("Keep Rows That Agree in This Column in One Part")},
               {CAS_ROLE_IGNORE, N_("Leave These Columns Out")}};
  for (gsize i = 0; i < G_N_ELEMENTS(roles); i++) {
    g_autofree char *name = g_strconcat("role-", cas_role_id(roles[i].role), NULL);
    gtk_box_append(self->role_buttons,
                   g_object_new(GTK_TYPE_BUTTON, "label", cas_role_label(roles[i].role), "name",
                                name, "tooltip-text", _(roles[i].tooltip), "action-target",
                                g_variant_new_int32(roles[i].role), "action-name", "columns.role",
                                NULL));
  }
  g_autoptr(GMenu) menu = g_menu_new();
  for (int type = 0; type < CAS_N_COLUMN_TYPES; type++) {
    g_autofree char *action = g_strdup_printf("columns.type(%d)", type);
    g_menu_append(menu, cas_column_type_label(type), action);
  }
  gtk_menu_button_set_menu_model(self->type_menu, G_MENU_MODEL(menu));
}

static void cas_data_columns_init(CasDataColumns *self) {
  const char *const titles[N_FIELDS] = {_("Column"), _("Distribution"), _("Type"),
                                        _("Role"),   _("Missing"),      _("Values")};
  self->bound = g_hash_table_new(NULL, NULL);
  gtk_widget_init_template(GTK_WIDGET(self));
  for (int field = 0; field < N_FIELDS; field++) {
    GtkWidget *label = new_field(field, TRUE);
    gtk_label_set_text(GTK_LABEL(label), titles[field]);
    gtk_box_append(self->titles, label);
  }
  add_commands(self);
  self->names = gtk_string_list_new(NULL);
  self->selection = GTK_SELECTION_MODEL(gtk_multi_selection_new(G_LIST_MODEL(self->names)));
  gtk_list_view_set_model(self->column_list, self->selection);
  g_signal_connect_object(self->selection, "selection-changed", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);
}
