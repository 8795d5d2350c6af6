#include "app/explain/chooser.h"

void cas_chooser_fill_inputs(GtkDropDown *chooser, const CasModel *model, const char *first,
                             int selected) {
  GtkStringList *names = gtk_string_list_new((const char *[]){first, NULL});
  for (int i = 0; i < (int)model->inputs->len; i++)
    cas_append_name(names, cas_model_input(model, i)->name);
  cas_chooser_fill(chooser, names, selected + 1);
}
