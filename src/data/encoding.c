#include "data/encoding.h"

static void clear_field(gpointer data) {
  CasField *field = data;
  g_free(field->name);
  cas_notation_clear(&field->notation);
  g_clear_pointer(&field->categories, g_ptr_array_unref);
}

GArray *cas_fields_new(void) {
  GArray *fields = g_array_new(FALSE, FALSE, sizeof(CasField));
  g_array_set_clear_func(fields, clear_field);
  return fields;
}

CasField *cas_fields_add(GArray *fields, const char *name, gboolean categorical) {
  CasField field = {g_strdup(name),
                    .categories = categorical ? g_ptr_array_new_with_free_func(g_free) : NULL};
  g_array_append_val(fields, field);
  return &g_array_index(fields, CasField, fields->len - 1);
}

gboolean cas_field_has_blank(const CasField *field) {
  return field->categories && field->categories->len > 0 &&
         g_str_equal(field->categories->pdata[0], CAS_BLANK_LABEL);
}

CasEncoding *cas_encoding_new(CasTask task) {
  CasEncoding *encoding = g_atomic_rc_box_new(CasEncoding);
  *encoding = (CasEncoding){task,
                            cas_fields_new(),
                            cas_features_new(),
                            cas_features_new(),
                            g_ptr_array_new_with_free_func(g_free),
                            .columns = g_ptr_array_new_with_free_func(g_free)};
  return encoding;
}

CasEncoding *cas_encoding_ref(CasEncoding *encoding) {
  return g_atomic_rc_box_acquire(encoding);
}

static void clear_encoding(gpointer data) {
  CasEncoding *encoding = data;
  g_array_unref(encoding->fields);
  g_array_unref(encoding->inputs);
  g_array_unref(encoding->outputs);
  g_ptr_array_unref(encoding->classes);
  g_ptr_array_unref(encoding->columns);
  cas_conventions_clear(&encoding->conventions);
  cas_notation_clear(&encoding->target_notation);
  g_clear_pointer(&encoding->pictures, cas_picture_format_unref);
  g_free(encoding->sequence_column);
  g_free(encoding->order_column);
  cas_notation_clear(&encoding->order_notation);
}

void cas_encoding_unref(CasEncoding *encoding) {
  g_atomic_rc_box_release_full(encoding, clear_encoding);
}

void cas_encoding_add_input(CasEncoding *encoding, CasFeature feature) {
  feature.field = (int)encoding->fields->len - 1;
  CasField *field = &g_array_index(encoding->fields, CasField, feature.field);
  if (field->n_features++ == 0)
    field->first_feature = (int)encoding->inputs->len;
  feature.column = g_strdup(field->name);
  g_array_append_val(encoding->inputs, feature);
}

int cas_encoding_axes(const CasEncoding *encoding, int axes[2]) {
  int count = 0;
  for (int f = 0; f < (int)encoding->inputs->len && encoding->sequences == CAS_SEQUENCES_NONE;
       f++) {
    const CasFeature *feature = cas_encoding_input(encoding, f);
    gboolean is_axis = TRUE;
    switch (feature->kind) {
    case CAS_FEATURE_NUMBER:
    case CAS_FEATURE_LOG:
    case CAS_FEATURE_TREND:
      is_axis = cas_encoding_field(encoding, feature->field)->first_feature == f;
      break;
    case CAS_FEATURE_WAVE:
    case CAS_FEATURE_WEEKDAY:
    case CAS_FEATURE_GAP:
    case CAS_FEATURE_NO_CATEGORY:
      is_axis = FALSE;
      break;
    case CAS_FEATURE_CATEGORY:
    case CAS_FEATURE_EFFECT:
      break;
    }
    if (is_axis && count == 2)
      return 0;
    if (is_axis && axes)
      axes[count] = f;
    count += is_axis;
  }
  return count;
}
