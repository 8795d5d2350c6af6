#include "app/widgets/remedies.h"

#include "core/error.h"

struct _CasRemedies {
  GtkBox parent;
  CasDataModel *model;
};

G_DEFINE_FINAL_TYPE(CasRemedies, cas_remedies, GTK_TYPE_BOX)

static void on_clicked(CasRemedies *self, GObject *button) {
  cas_data_model_replace(self->model, cas_data_choices_copy(g_object_get_data(button, "choices")));
}

/* Gives the choices that the button stands for, to be changed. Takes the label. */
static CasDataChoices *offer(CasRemedies *self, const char *name, char *label) {
  g_autofree char *text = label;
  CasDataChoices *choices = cas_data_choices_copy(cas_data_model_get_state(self->model)->choices);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "name", name, "label", text, NULL);
  g_object_set(gtk_button_get_child(GTK_BUTTON(button)), "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
               "max-width-chars", 30, NULL);
  g_object_set_data_full(G_OBJECT(button), "choices", choices,
                         (GDestroyNotify)cas_data_choices_free);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_clicked), self);
  gtk_box_append(GTK_BOX(self), button);
  return choices;
}

/* The names, borrowed, of the columns in use that have the same kind of problem as this one. */
static GPtrArray *find_fellows(const CasProblem *problem, const CasColumn *column) {
  GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const CasColumn *other = cas_table_column(problem->table, c);
    if (other->problem && other->doubt == column->doubt && other->type == column->type &&
        problem->roles[c] != CAS_ROLE_IGNORE)
      g_ptr_array_add(names, other->name);
  }
  return names;
}

static void offer_for_columns(CasRemedies *self, const CasProblem *problem,
                              const CasColumn *column) {
  g_autoptr(GPtrArray) fellows = find_fellows(problem, column);
  const char *const *names = (const char *const *)fellows->pdata;
  switch (column->doubt) {
  case CAS_DOUBT_STRAY_WORDS: {
    gboolean dates = column->type == CAS_COLUMN_DATE;
    cas_data_choices_set_type(
        offer(self, "as_numbers",
              g_strdup(dates ? _("Take Other Cells as Missing") : _("Read as Numbers"))),
        names, dates ? CAS_COLUMN_DATE : CAS_COLUMN_NUMBER);
    break;
  }
  case CAS_DOUBT_DECIMAL_MARK:
    offer(self, "decimal_point", g_strdup(_("The Point Marks Decimals")))->decimal_mark = '.';
    offer(self, "decimal_comma", g_strdup(_("The Comma Marks Decimals")))->decimal_mark = ',';
    break;
  case CAS_DOUBT_DATE_ORDER:
    offer(self, "day_first", g_strdup(_("The Day Comes First")))->date_order = CAS_DAY_FIRST;
    offer(self, "month_first", g_strdup(_("The Month Comes First")))->date_order = CAS_MONTH_FIRST;
    break;
  }
  char *label = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "Leave %u Column Out", "Leave %u Columns Out", fellows->len),
      fellows->len);
  cas_data_choices_set_role(offer(self, "leave_out", label), names, CAS_ROLE_IGNORE);
}

static void add_spelling(char **list, const char *spelling) {
  g_autofree char *old = *list;
  *list = *old ? g_strjoin("; ", old, spelling, NULL) : g_strdup(spelling);
}

static void offer_for_gaps(CasRemedies *self, const CasProblem *problem) {
  const char *code = problem->suspected_gap;
  const CasColumn *target = cas_table_column(problem->table, problem->target);
  if (code)
    add_spelling(&offer(self, "make_gap", g_strdup_printf(_("Treat %s as Missing"), code))->missing,
                 code);
  if (cas_gap_may_be_label(target))
    add_spelling(
        &offer(self, "keep_class", g_strdup_printf(_("Keep “%s” as a Class"), target->gap_spelling))
             ->not_missing,
        target->gap_spelling);
}

static void on_changed(CasRemedies *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  GtkWidget *box = GTK_WIDGET(self);
  while (gtk_widget_get_first_child(box))
    gtk_box_remove(GTK_BOX(self), gtk_widget_get_first_child(box));
  int misread = cas_data_state_misread(state);
  if (g_error_matches(state->error, CAS_ERROR, CAS_ERROR_UNEVEN)) {
    offer(self, "skip_rows", g_strdup(_("Skip Those Rows")))->uneven_rows = CAS_UNEVEN_SKIP;
    if (state->choices->uneven_rows != CAS_UNEVEN_GAPS)
      offer(self, "fill_rows", g_strdup(_("End Short Rows With Gaps")))->uneven_rows =
          CAS_UNEVEN_GAPS;
  } else if (misread >= 0) {
    offer_for_columns(self, state->draft, cas_table_column(state->table, misread));
  } else if (state->draft) {
    offer_for_gaps(self, state->draft);
  }
  gtk_widget_set_visible(box, gtk_widget_get_first_child(box) != NULL);
}

void cas_remedies_set_model(CasRemedies *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  g_clear_object(&CAS_REMEDIES(object)->model);
  G_OBJECT_CLASS(cas_remedies_parent_class)->finalize(object);
}

static void cas_remedies_class_init(CasRemediesClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void cas_remedies_init(CasRemedies *self) {
  g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, "visible", FALSE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self), "remedies");
}
