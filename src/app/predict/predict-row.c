#include "app/predict/predict-row.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "data/typing/notation.h"
#include "model/results.h"

/* Nobody types more, and within these an answer takes less than a frame. */
#define MAX_FIELDS 200
#define MAX_CHOICES 100
#define MAX_DETAILS 12

struct _CasPredictRow {
  AdwBin parent;
  GtkListBox *fields;
  GtkLabel *answer_title, *answer, *answer_interval, *answer_source, *answer_flags;
  GtkGrid *details;

  CasModel *model;
  double level;
};

G_DEFINE_FINAL_TYPE(CasPredictRow, cas_predict_row, ADW_TYPE_BIN)

static void add_detail(CasPredictRow *self, int line, const char *name, const char *value) {
  gtk_grid_attach(self->details,
                  g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize",
                               PANGO_ELLIPSIZE_END, "max-width-chars", 18, NULL),
                  0, line, 1, 1);
  gtk_grid_attach(self->details,
                  g_object_new(GTK_TYPE_LABEL, "label", value, "xalign", 1.0, "width-chars", 6,
                               "css-classes", (const char *[]){"numeric", NULL}, NULL),
                  2, line, 1, 1);
}

static void show_probabilities(CasPredictRow *self, const float *outputs) {
  const CasModel *model = self->model;
  g_autofree float *left = g_new0(float, model->n_classes);
  cas_model_probabilities(model, outputs, left);
  for (int line = 0; line < MIN(model->n_classes, MAX_DETAILS); line++) {
    int best = cas_class_of(left, model->n_classes);
    g_autofree char *percent = g_strdup_printf(_("%.1f%%"), 100 * left[best]);
    add_detail(self, line, model->encoding->classes->pdata[best], percent);
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", (double)left[best], "hexpand",
                                  TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(bar), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   model->encoding->classes->pdata[best], -1);
    gtk_grid_attach(self->details, bar, 1, line, 1, 1);
    left[best] = -1;
  }
}

/* The interval, or the threshold that may overrule the likeliest class; otherwise NULL. */
static char *describe_certainty(const CasPredictRow *self, const CasPrediction *prediction) {
  const CasModel *model = self->model;
  if (!prediction || !cas_prediction_outputs(prediction, 0))
    return NULL;
  if (model->n_classes > 0) {
    int class = cas_prediction_class(prediction, 0);
    return model->threshold > 0
               ? g_strdup_printf(_("“%s” is predicted from a probability of %.2f%%."),
                                 (char *)model->encoding->classes->pdata[class],
                                 100 * (class == 1 ? model->threshold : 1 - model->threshold))
               : NULL;
  }
  g_autoptr(GError) why_none = NULL;
  if (!cas_model_check_level(self->model, self->level, &why_none))
    return g_strdup(why_none->message);
  g_autofree char *interval = cas_prediction_describe_interval(prediction, 0, 0, self->level);
  return g_strdup_printf(_("%g%% interval: %s"), self->level, interval);
}

static void show_answer(CasPredictRow *self, const CasPrediction *prediction, const char *trouble) {
  const CasModel *model = self->model;
  while (gtk_widget_get_first_child(GTK_WIDGET(self->details)))
    gtk_grid_remove(self->details, gtk_widget_get_first_child(GTK_WIDGET(self->details)));
  const float *outputs = prediction ? cas_prediction_outputs(prediction, 0) : NULL;
  g_autofree char *title = model->n_classes > 0 ? g_strdup(cas_model_target(model, 0)->name)
                                                : cas_model_output_name(model, 0);
  g_autofree char *answer = outputs ? cas_prediction_label(prediction, 0, 0) : g_strdup("–");
  gtk_label_set_text(self->answer_title, title);
  gtk_label_set_text(self->answer, answer);
  g_autofree char *interval = describe_certainty(self, prediction);
  gtk_label_set_text(self->answer_interval, interval ? interval : "");
  gtk_widget_set_visible(GTK_WIDGET(self->answer_interval), interval != NULL);
  g_autofree char *source = g_strdup_printf(_("By a model that learnt from “%s”"), model->name);
  gtk_label_set_text(self->answer_source, source);
  gtk_label_set_text(self->answer_flags, trouble);
  gtk_widget_set_visible(GTK_WIDGET(self->answer_flags), *trouble != '\0');
  if (outputs && model->n_classes > 0)
    show_probabilities(self, outputs);
  for (int target = 1; outputs && target < MIN((int)model->targets->len, MAX_FIELDS); target++) {
    g_autofree char *name = cas_model_output_name(model, target);
    g_autofree char *value = cas_prediction_label(prediction, 0, target);
    g_autofree char *range = cas_prediction_describe_interval(prediction, 0, target, self->level);
    g_autofree char *both = *range ? g_strdup_printf("%s (%s)", value, range) : NULL;
    add_detail(self, target - 1, name, both ? both : value);
  }
}

static GtkCheckButton *tick_of(gpointer row) {
  return GTK_CHECK_BUTTON(adw_action_row_get_activatable_widget(row));
}

static const char *text_of(const CasField *input, gpointer row) {
  if (GTK_IS_EDITABLE(row))
    return gtk_editable_get_text(row);
  if (!ADW_IS_COMBO_ROW(row))
    return gtk_check_button_get_active(tick_of(row)) ? input->categories->pdata[1] : "";
  guint index = adw_combo_row_get_selected(row);
  return index < input->categories->len ? input->categories->pdata[index] : "";
}

static void update(CasPredictRow *self) {
  if (!self->model)
    return;
  if (self->model->inputs->len > MAX_FIELDS) {
    show_answer(self, NULL, _("This model has too many inputs to type. Put the row in a file."));
    return;
  }
  const char *names[MAX_FIELDS + 1] = {0};
  const char *texts[MAX_FIELDS + 1] = {0};
  for (int i = 0; i < (int)self->model->inputs->len; i++) {
    const CasField *input = cas_model_input(self->model, i);
    names[i] = input->name;
    texts[i] = text_of(input, gtk_list_box_get_row_at_index(self->fields, i));
  }
  g_autoptr(GError) error = NULL;
  CasCases *cases = cas_cases_of_texts(self->model, names, texts, &error);
  g_autoptr(CasPrediction) prediction = cases ? cas_predict(cases, NULL, &error) : NULL;
  g_autofree char *flags = prediction ? cas_prediction_describe_flags(prediction, 0) : NULL;
  show_answer(self, prediction, flags ? flags : error->message);
}

static gboolean is_listed(const CasField *input) {
  return input->categories && !input->is_open && input->categories->len <= MAX_CHOICES;
}

static void follow(CasPredictRow *self, GtkWidget *control, const char *signal) {
  g_signal_connect_object(control, signal, G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

static GtkWidget *new_tick(CasPredictRow *self) {
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), tick);
  adw_action_row_set_activatable_widget(ADW_ACTION_ROW(row), tick);
  follow(self, tick, "toggled");
  return row;
}

static GtkWidget *new_choice(CasPredictRow *self, const CasField *input) {
  GtkWidget *row = adw_combo_row_new();
  GtkStringList *choices = gtk_string_list_new(NULL);
  for (guint c = 0; c < input->categories->len; c++)
    cas_append_name(choices, input->categories->pdata[c]);
  gtk_string_list_append(choices, _("(missing)"));
  cas_choice_row_fill(ADW_COMBO_ROW(row), choices, 0);
  follow(self, row, "notify::selected");
  return row;
}

/* To about a thousandth of the training range, but never past its ends: what is shown beside a
 * field must not be flagged when it is typed in. As floats, like the flags. */
static double round_within(const CasFeature *feature, double value, gboolean is_whole) {
  double range = feature->high > feature->low ? feature->high - feature->low : fabs(value);
  double step = range > 0 && !is_whole ? fmin(pow(10, floor(log10(range)) - 2), 1) : 1;
  double rounded = round(value / step) * step;
  if ((float)rounded > (float)feature->high)
    rounded -= step;
  if ((float)rounded < (float)feature->low)
    rounded += step;
  return (float)rounded > (float)feature->high ? value : rounded + 0.0;
}

/* As the column's cells were written. */
static char *format_value(const CasField *input, double rounded) {
  if (input->notation.form == CAS_FORM_DATE || input->notation.form == CAS_FORM_DURATION)
    return cas_notation_write_value(&input->notation, rounded);
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.12g", rounded);
  /* Where commas mark decimals, 1.514 would be read as a thousand and more. */
  return g_strdup(input->notation.decimal_mark == ',' ? g_strdelimit(text, ".", ',') : text);
}

/* A number starts at its training mean and a date at the latest, with the training range beside it.
 */
static GtkWidget *new_entry(CasPredictRow *self, const CasField *input, const CasFeature *feature) {
  GtkWidget *row = g_object_new(ADW_TYPE_ENTRY_ROW, "use-markup", FALSE, NULL);
  gboolean is_date = input->notation.form == CAS_FORM_DATE && !isnan(feature->high);
  follow(self, row, "changed");
  if (input->categories) {
    gtk_editable_set_text(GTK_EDITABLE(row), input->categories->pdata[0]);
    return row;
  }
  /* Whole ends that lie some way apart suggest counts or years. */
  gboolean is_whole = feature->low == round(feature->low) &&
                      feature->high == round(feature->high) && feature->high - feature->low >= 2;
  g_autofree char *start =
      format_value(input, is_date ? feature->high : round_within(feature, feature->fill, is_whole));
  gtk_editable_set_text(GTK_EDITABLE(row), start);
  if (isnan(feature->low))
    return row;
  g_autofree char *low = format_value(input, round_within(feature, feature->low, is_date));
  g_autofree char *high = format_value(input, round_within(feature, feature->high, is_date));
  g_autofree char *bare = g_strdup_printf(_("%s to %s"), low, high);
  g_autofree char *range = g_strjoin(" ", bare, input->notation.unit, NULL);
  adw_entry_row_add_suffix(ADW_ENTRY_ROW(row),
                           g_object_new(GTK_TYPE_LABEL, "label", range, "tooltip-text",
                                        _("The Range of the Training Rows"), "css-classes",
                                        (const char *[]){"caption", "dim-label", NULL}, NULL));
  return row;
}

static void add_field(CasPredictRow *self, const CasModel *model, const CasField *input) {
  GtkWidget *row = NULL;
  if (cas_field_has_blank(input) && input->categories->len == 2)
    row = new_tick(self);
  else if (is_listed(input))
    row = new_choice(self, input);
  else
    row = new_entry(self, input, cas_encoding_input(model->encoding, input->first_feature));
  g_object_set(row, "title", input->name, "name", input->name, NULL);
  gtk_list_box_append(self->fields, row);
}

/* Takes what an old row holds over to the row of the new model's input. */
static void restore(const CasField *input, gpointer row, const char *text) {
  guint index = 0;
  if (GTK_IS_EDITABLE(row))
    gtk_editable_set_text(row, text);
  else if (!ADW_IS_COMBO_ROW(row))
    gtk_check_button_set_active(tick_of(row), g_str_equal(text, input->categories->pdata[1]));
  else if (g_ptr_array_find_with_equal_func(input->categories, text, g_str_equal, &index))
    adw_combo_row_set_selected(row, index);
}

void cas_predict_row_set_model(CasPredictRow *self, CasModel *model) {
  g_autoptr(CasModel) old = g_steal_pointer(&self->model);
  g_autoptr(GHashTable) typed = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  GtkListBoxRow *row = NULL;
  for (int i = 0; old && (row = gtk_list_box_get_row_at_index(self->fields, 0)); i++) {
    const CasField *input = cas_model_input(old, i);
    if (g_str_equal(old->name, model->name))
      g_hash_table_insert(typed, (char *)input->name, g_strdup(text_of(input, row)));
    gtk_list_box_remove(self->fields, GTK_WIDGET(row));
  }
  gboolean fits = model->inputs->len <= MAX_FIELDS;
  for (int i = 0; fits && i < (int)model->inputs->len; i++) {
    const CasField *input = cas_model_input(model, i);
    add_field(self, model, input);
    if (g_hash_table_contains(typed, input->name))
      restore(input, gtk_list_box_get_row_at_index(self->fields, i),
              g_hash_table_lookup(typed, input->name));
  }
  gtk_widget_set_visible(GTK_WIDGET(self->fields), fits);
  self->model = cas_model_ref(model);
  update(self);
}

void cas_predict_row_set_level(CasPredictRow *self, double level) {
  self->level = level;
  update(self);
}

static void dispose(GObject *object) {
  g_clear_pointer(&CAS_PREDICT_ROW(object)->model, cas_model_unref);
  G_OBJECT_CLASS(cas_predict_row_parent_class)->dispose(object);
}

static void cas_predict_row_class_init(CasPredictRowClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("predict/predict-row"));
  gtk_widget_class_bind_template_child(widget, CasPredictRow, fields);
  gtk_widget_class_bind_template_child(widget, CasPredictRow, answer_title);
  gtk_widget_class_bind_template_child(widget, CasPredictRow, answer);
  gtk_widget_class_bind_template_child(widget, CasPredictRow, answer_interval);
  gtk_widget_class_bind_template_child(widget, CasPredictRow, answer_source);
  gtk_widget_class_bind_template_child(widget, CasPredictRow, answer_flags);
  gtk_widget_class_bind_template_child(widget, CasPredictRow, details);
}

static void cas_predict_row_init(CasPredictRow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
