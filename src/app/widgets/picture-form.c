#include "app/widgets/picture-form.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/download-button.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "data/image-size.h"

/* The choices are the pixels, the catalogue's networks, any file in use, and another file. */
#define PIXELS 0

struct _CasPictureForm {
  AdwBin parent;
  AdwComboRow *learn_from;
  GtkEditable *picture_size;
  GtkLabel *advice;
  GtkButton *advice_button;
  CasDownloadButton *weights;

  CasDataModel *model;
  char *listed_file;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasPictureForm, cas_picture_form, ADW_TYPE_BIN)

static const CasDataState *state_of(CasPictureForm *self) {
  return cas_data_model_get_state(self->model);
}

static guint count_pretrained(void) {
  guint count = 0;
  while (cas_pretrained_at((int)count))
    count++;
  return count;
}

static void select_choice(CasPictureForm *self, const char *features) {
  const CasPretrained *pretrained = features ? cas_pretrained_find(features) : NULL;
  guint selected = features ? 1 : PIXELS;
  while (features && cas_pretrained_at((int)selected - 1) != pretrained)
    selected++;
  self->updating = TRUE;
  adw_combo_row_set_selected(self->learn_from, selected);
  self->updating = FALSE;
}

/* A size that suits the pixels does not suit a pretrained network. */
static void use_features(CasPictureForm *self, const char *features) {
  CasDataChoices *choices = cas_data_model_edit(self->model);
  g_autofree char *old = choices->features;
  choices->features = g_strdup(features);
  if (!old != !features)
    choices->image = (CasImageShape){0};
  select_choice(self, features);
  cas_data_model_apply(self->model, TRUE);
}

static void on_file_chosen(GtkWidget *form, const char *path) {
  if (CAS_PICTURE_FORM(form)->model && gtk_widget_get_visible(form))
    use_features(CAS_PICTURE_FORM(form), path);
}

static void on_chosen(CasPictureForm *self) {
  guint selected = adw_combo_row_get_selected(self->learn_from);
  if (self->updating)
    return;
  if (selected <= count_pretrained()) {
    use_features(self, selected == PIXELS ? NULL : cas_pretrained_at((int)selected - 1)->name);
  } else if (self->listed_file && selected == count_pretrained() + 1) {
    use_features(self, self->listed_file);
  } else {
    select_choice(self, state_of(self)->choices->features);
    cas_ask_weights_file(GTK_WIDGET(self), on_file_chosen);
  }
}

static void show_advice(CasPictureForm *self, const char *text, const char *style) {
  gtk_label_set_text(self->advice, text ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(self->advice), text != NULL);
  gtk_widget_set_css_classes(GTK_WIDGET(self->advice), (const char *[]){"caption", style, NULL});
}

/* An empty entry leaves the size to the reader. */
static void on_size_typed(CasPictureForm *self) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->picture_size)));
  g_autoptr(GError) error = NULL;
  CasImageShape shape = {0};
  if (*text && !cas_image_size_parse(text, &shape, &error)) {
    g_autofree char *message = cas_without_options(error->message);
    show_advice(self, message, "error");
    return;
  }
  cas_data_model_edit(self->model)->image = shape;
  cas_data_model_apply(self->model, TRUE);
}

static void follow_advice(CasPictureForm *self) {
  use_features(self, state_of(self)->choices->features ? NULL : cas_pretrained_at(0)->name);
}

static void offer_choices(CasPictureForm *self, const char *file) {
  GtkStringList *labels = gtk_string_list_new((const char *[]){_("Pixels"), NULL});
  for (int i = 0; cas_pretrained_at(i); i++)
    gtk_string_list_take(labels, g_strdup_printf(_("%s features"), cas_pretrained_at(i)->title));
  if (file)
    gtk_string_list_take(labels, g_filename_display_basename(file));
  gtk_string_list_append(labels, _("Features from a weights file…"));
  g_free(self->listed_file);
  self->listed_file = g_strdup(file);
  self->updating = TRUE;
  cas_choice_row_fill(self->learn_from, labels, PIXELS);
  self->updating = FALSE;
}

static void advise(CasPictureForm *self, const CasDataState *state) {
  char *features = state->choices->features;
  gboolean wants_features = state->table && state->table->are_photographs && !features;
  gboolean wants_pixels = state->table && !state->table->are_photographs && features;
  const CasPretrained *best = cas_pretrained_at(0);
  const CasPretrained *missing = cas_weights_to_download(
      &(CasPictureFormat){.features = wants_features ? (char *)best->name : features},
      state->error);
  show_advice(self,
              !state->table ? NULL
              : state->table->are_photographs
                  ? _("Features are recommended for photographs like these. They usually give far "
                      "fewer mistakes than pixels.")
                  : _("Pixels are recommended for small, aligned pictures like these."),
              wants_features ? "accent" : NULL);
  g_autofree char *label = g_strdup_printf(_("Use %s Features"), best->title);
  gtk_button_set_label(self->advice_button, wants_pixels ? _("Use Pixels") : label);
  gtk_widget_set_visible(GTK_WIDGET(self->advice_button),
                         (wants_features || wants_pixels) && !missing);
  cas_download_button_offer(self->weights, missing);
}

/* Weights that were fetched for something else must not change what is learnt. */
static void on_fetched(CasPictureForm *self, gboolean was_pressed) {
  const char *features = state_of(self)->choices->features;
  if (cas_data_model_is_busy(self->model))
    return;
  if (features || was_pressed)
    use_features(self, features ? features : cas_pretrained_at(0)->name);
  else
    advise(self, state_of(self));
}

static void on_changed(CasPictureForm *self) {
  const CasDataState *state = state_of(self);
  const CasDataChoices *choices = state->choices;
  const CasPictureFormat *format = state->table ? state->table->pictures : NULL;
  /* A choice that keeps the pictures from being read must stay within reach. */
  gboolean applies = format || choices->features || choices->image.width > 0;
  gtk_widget_set_visible(GTK_WIDGET(self), applies);
  if (!applies) {
    cas_download_button_offer(self->weights, NULL);
    return;
  }
  if (choices->features && !cas_pretrained_find(choices->features) &&
      g_strcmp0(choices->features, self->listed_file) != 0)
    offer_choices(self, choices->features);
  select_choice(self, choices->features);
  CasImageShape shape = format ? format->shape : choices->image;
  g_autofree char *size = g_strdup_printf("%d × %d", shape.width, shape.height);
  gtk_editable_set_text(self->picture_size, shape.width > 0 ? size : "");
  gtk_widget_set_visible(GTK_WIDGET(self->picture_size), !choices->features);
  advise(self, state);
}

void cas_picture_form_set_model(CasPictureForm *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  CasPictureForm *self = CAS_PICTURE_FORM(object);
  self->updating = TRUE;
  g_clear_object(&self->model);
  g_clear_pointer(&self->listed_file, g_free);
  G_OBJECT_CLASS(cas_picture_form_parent_class)->dispose(object);
}

static void cas_picture_form_class_init(CasPictureFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_download_button_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("widgets/picture-form"));
  gtk_widget_class_bind_template_child(widget, CasPictureForm, learn_from);
  gtk_widget_class_bind_template_child(widget, CasPictureForm, picture_size);
  gtk_widget_class_bind_template_child(widget, CasPictureForm, advice);
  gtk_widget_class_bind_template_child(widget, CasPictureForm, advice_button);
  gtk_widget_class_bind_template_child(widget, CasPictureForm, weights);
  gtk_widget_class_bind_template_callback(widget, on_chosen);
  gtk_widget_class_bind_template_callback(widget, on_size_typed);
  gtk_widget_class_bind_template_callback(widget, follow_advice);
  gtk_widget_class_bind_template_callback(widget, on_fetched);
}

static void cas_picture_form_init(CasPictureForm *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  offer_choices(self, NULL);
}
