#include "data/encoding-json.h"

static const char *const sequence_targets[] = {"each_step", "whole", NULL};

static void write_finite(JsonBuilder *json, const char *name, double value) {
  if (isfinite(value))
    cas_json_add_real(json, name, value);
}

static void write_number(JsonBuilder *json, const CasFeature *feature) {
  cas_json_add_real(json, "fill", feature->fill);
  write_finite(json, "low", feature->low);
  write_finite(json, "high", feature->high);
  write_finite(json, "least", feature->limits.least);
  write_finite(json, "most", feature->limits.most);
  write_finite(json, "floor", feature->limits.floor);
  write_finite(json, "ceiling", feature->limits.ceiling);
}

static void write_feature(JsonBuilder *json, const CasFeature *feature) {
  cas_json_add_text(json, "kind", cas_feature_kind_ids[feature->kind]);
  cas_json_add_real(json, "offset", feature->offset);
  cas_json_add_real(json, "factor", feature->factor);
  switch (feature->kind) {
  case CAS_FEATURE_LOG:
  case CAS_FEATURE_WAVE:
  case CAS_FEATURE_WEEKDAY:
    cas_json_add_real(json, "origin", feature->origin);
    cas_json_add_real(json, "width", feature->width);
    G_GNUC_FALLTHROUGH;
  case CAS_FEATURE_NUMBER:
  case CAS_FEATURE_TREND:
  case CAS_FEATURE_GAP:
    write_number(json, feature);
    break;
  case CAS_FEATURE_CATEGORY:
    cas_json_add_text(json, "category", feature->category);
    break;
  case CAS_FEATURE_NO_CATEGORY:
    break;
  case CAS_FEATURE_EFFECT:
    cas_json_add_text(json, "on", feature->category);
    cas_json_begin_array(json, "effects");
    for (guint i = 0; i < feature->effects->len; i++)
      cas_json_add_real(json, NULL, g_array_index(feature->effects, float, i));
    json_builder_end_array(json);
    break;
  }
}

static void write_field(JsonBuilder *json, const CasEncoding *encoding, const CasField *field) {
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "column", field->name);
  if (field->categories)
    cas_json_add_texts(json, "categories", field->categories);
  cas_notation_write(&field->notation, json);
  if (field->expects_gaps)
    cas_json_add_int(json, "expects_gaps", 1);
  cas_json_begin_array(json, "inputs");
  for (int f = 0; f < field->n_features; f++) {
    cas_json_begin_object(json, NULL);
    write_feature(json, cas_encoding_input(encoding, field->first_feature + f));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static void write_if_set(JsonBuilder *json, const char *name, const char *text) {
  if (text)
    cas_json_add_text(json, name, text);
}

static void write_sequences(JsonBuilder *json, const CasEncoding *encoding) {
  cas_json_begin_object(json, "sequences");
  cas_json_add_text(json, "target",
                    sequence_targets[encoding->sequences - CAS_SEQUENCES_EACH_STEP]);
  cas_json_add_text(json, "column", encoding->sequence_column);
  write_if_set(json, "order", encoding->order_column);
  cas_notation_write(&encoding->order_notation, json);
  json_builder_end_object(json);
}

void cas_encoding_write(const CasEncoding *encoding, JsonBuilder *json) {
  cas_json_add_text(json, "task", cas_task_id(encoding->task));
  cas_json_add_texts(json, "classes", encoding->classes);
  cas_json_add_texts(json, "columns", encoding->columns);
  cas_json_add_int(json, "lacks_names", encoding->lacks_names);
  cas_conventions_write(&encoding->conventions, json);
  cas_json_begin_object(json, "target_notation");
  cas_notation_write(&encoding->target_notation, json);
  json_builder_end_object(json);
  if (encoding->pictures)
    cas_picture_format_write(encoding->pictures, json);
  if (encoding->sequences != CAS_SEQUENCES_NONE)
    write_sequences(json, encoding);
  cas_json_begin_array(json, "fields");
  for (int f = 0; f < (int)encoding->fields->len; f++)
    write_field(json, encoding, cas_encoding_field(encoding, f));
  json_builder_end_array(json);
  cas_json_begin_array(json, "outputs");
  for (int o = 0; o < (int)encoding->outputs->len; o++) {
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "column", cas_encoding_output(encoding, o)->column);
    write_feature(json, cas_encoding_output(encoding, o));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void read_texts(CasJsonReader *json, JsonObject *object, const char *name,
                       GPtrArray *texts) {
  for (int i = 0; i < cas_json_length(json, object, name); i++)
    g_ptr_array_add(texts, g_strdup(cas_json_text_item(json, object, name, i)));
}

static double read_finite(CasJsonReader *json, JsonObject *object, const char *name) {
  double value = cas_json_real(json, object, name);
  cas_json_require(json, isfinite(value), name);
  return value;
}

static double read_optional(CasJsonReader *json, JsonObject *object, const char *name,
                            double otherwise) {
  return cas_json_has(object, name) ? read_finite(json, object, name) : otherwise;
}

static void read_number(CasJsonReader *json, JsonObject *object, CasFeature *feature) {
  feature->fill = read_finite(json, object, "fill");
  feature->low = read_optional(json, object, "low", NAN);
  feature->high = read_optional(json, object, "high", NAN);
  feature->limits = (CasLimits){read_optional(json, object, "least", -INFINITY),
                                read_optional(json, object, "most", INFINITY),
                                read_optional(json, object, "floor", -INFINITY),
                                read_optional(json, object, "ceiling", INFINITY)};
}

/* Version 1 has only numbers and categories, and names no kind. */
static CasFeature read_feature(CasJsonReader *json, JsonObject *object) {
  CasFeature feature = {
      cas_json_has(object, "category") ? CAS_FEATURE_CATEGORY : CAS_FEATURE_NUMBER,
      .offset = read_finite(json, object, "offset"), .factor = read_finite(json, object, "factor")};
  if (cas_json_has(object, "kind"))
    feature.kind = cas_json_choice(json, object, "kind", cas_feature_kind_ids);
  switch (feature.kind) {
  case CAS_FEATURE_LOG:
  case CAS_FEATURE_WAVE:
  case CAS_FEATURE_WEEKDAY:
    feature.origin = read_finite(json, object, "origin");
    feature.width = read_finite(json, object, "width");
    cas_json_require(json, feature.width > 0, "width");
    G_GNUC_FALLTHROUGH;
  case CAS_FEATURE_NUMBER:
  case CAS_FEATURE_TREND:
  case CAS_FEATURE_GAP:
    read_number(json, object, &feature);
    break;
  case CAS_FEATURE_CATEGORY:
    feature.category = g_strdup(cas_json_text(json, object, "category"));
    break;
  case CAS_FEATURE_NO_CATEGORY:
    break;
  case CAS_FEATURE_EFFECT:
    feature.category = g_strdup(cas_json_text(json, object, "on"));
    feature.effects = g_array_new(FALSE, FALSE, sizeof(float));
    for (int i = 0; i < cas_json_length(json, object, "effects"); i++) {
      double effect = cas_json_real_item(json, object, "effects", i);
      cas_json_require(json, fabs(effect) <= CAS_MAX_MAGNITUDE, "effects");
      g_array_append_vals(feature.effects, &(float){json->bad_member ? 0 : (float)effect}, 1);
    }
    break;
  }
  return feature;
}

static void read_field(CasJsonReader *json, JsonObject *object, CasEncoding *encoding) {
  CasField *field = cas_fields_add(encoding->fields, cas_json_text(json, object, "column"),
                                   cas_json_has(object, "categories"));
  field->notation = cas_notation_read(json, object);
  if (cas_json_has(object, "expects_gaps"))
    field->expects_gaps = cas_json_int(json, object, "expects_gaps", 0, 1);
  GPtrArray *categories = field->categories;
  if (categories)
    read_texts(json, object, "categories", categories);
  int n_categories = categories ? (int)categories->len : 0;
  /* Categories get their inputs in order. */
  for (int i = 0, level = 0; i < cas_json_length(json, object, "inputs"); i++) {
    CasFeature feature = read_feature(json, cas_json_item(json, object, "inputs", i));
    if (feature.kind == CAS_FEATURE_CATEGORY) {
      while (level < n_categories && !g_str_equal(categories->pdata[level], feature.category))
        level++;
      cas_json_require(json, level < n_categories, "category");
      feature.level = level++;
    }
    cas_json_require(json,
                     cas_feature_kind_is_categorical(feature.kind) ? n_categories > 0 : !categories,
                     "kind");
    cas_json_require(json, !feature.effects || (int)feature.effects->len == n_categories,
                     "effects");
    cas_encoding_add_input(encoding, feature);
  }
  cas_json_require(json, field->n_features > 0, "inputs");
}

/* Version 1 lists the inputs alone. A column's categories are those of its inputs, after the
 * `baseline` that has none. */
static void read_plain_inputs(CasJsonReader *json, JsonObject *root, CasEncoding *encoding) {
  CasField *field = NULL;
  for (int i = 0; i < cas_json_length(json, root, "inputs"); i++) {
    JsonObject *object = cas_json_item(json, root, "inputs", i);
    const char *column = cas_json_text(json, object, "column");
    CasFeature feature = read_feature(json, object);
    gboolean is_category = feature.kind == CAS_FEATURE_CATEGORY;
    cas_json_require(json, is_category || feature.kind == CAS_FEATURE_NUMBER, "kind");
    if (!field || !g_str_equal(field->name, column) || !field->categories != !is_category) {
      field = cas_fields_add(encoding->fields, column, is_category);
      if (is_category && cas_json_has(object, "baseline"))
        g_ptr_array_add(field->categories, g_strdup(cas_json_text(json, object, "baseline")));
    }
    if (is_category) {
      feature.level = (int)field->categories->len;
      g_ptr_array_add(field->categories, g_strdup(feature.category));
    }
    cas_encoding_add_input(encoding, feature);
  }
}

static void read_outputs(CasJsonReader *json, JsonObject *root, GArray *outputs) {
  for (int i = 0; i < cas_json_length(json, root, "outputs"); i++) {
    JsonObject *object = cas_json_item(json, root, "outputs", i);
    CasFeature feature = read_feature(json, object);
    feature.column = g_strdup(cas_json_text(json, object, "column"));
    g_array_append_val(outputs, feature);
    cas_json_require(
        json, feature.kind == CAS_FEATURE_NUMBER || feature.kind == CAS_FEATURE_CATEGORY, "kind");
  }
  cas_json_require(json, outputs->len > 0, "outputs");
}

static char *read_if_set(CasJsonReader *json, JsonObject *object, const char *name) {
  return cas_json_has(object, name) ? g_strdup(cas_json_text(json, object, name)) : NULL;
}

static void read_pictures(CasJsonReader *json, JsonObject *object, CasEncoding *encoding) {
  encoding->pictures = cas_picture_format_read(json, object);
  int n_values = encoding->pictures ? encoding->pictures->n_values : 0;
  cas_json_require(json, n_values <= (int)encoding->fields->len, "pictures");
  for (int f = 0; f < n_values && !json->bad_member; f++) {
    const CasField *field = cas_encoding_field(encoding, f);
    cas_json_require(json, !field->categories && field->n_features == 1, "pictures");
  }
}

static void read_sequences(CasJsonReader *json, JsonObject *object, CasEncoding *encoding) {
  encoding->sequences =
      CAS_SEQUENCES_EACH_STEP + cas_json_choice(json, object, "target", sequence_targets);
  encoding->sequence_column = g_strdup(cas_json_text(json, object, "column"));
  encoding->order_column = read_if_set(json, object, "order");
  encoding->order_notation = cas_notation_read(json, object);
}

CasEncoding *cas_encoding_read(CasJsonReader *json, JsonObject *object, int version) {
  static const char *const tasks[] = {"classification", "regression", NULL};
  CasEncoding *encoding =
      cas_encoding_new(CAS_TASK_CLASSIFICATION + cas_json_choice(json, object, "task", tasks));
  if (version == 1)
    read_plain_inputs(json, object, encoding);
  for (int i = 0; version > 1 && i < cas_json_length(json, object, "fields"); i++)
    read_field(json, cas_json_item(json, object, "fields", i), encoding);
  cas_json_require(json, encoding->inputs->len > 0, "inputs");
  read_outputs(json, object, encoding->outputs);
  read_texts(json, object, "classes", encoding->classes);
  guint n_classes = encoding->task == CAS_TASK_REGRESSION ? 0 : MAX(encoding->outputs->len, 2);
  cas_json_require(json, encoding->classes->len == n_classes, "classes");
  if (cas_json_has(object, "columns")) {
    read_texts(json, object, "columns", encoding->columns);
    encoding->lacks_names = cas_json_int(json, object, "lacks_names", 0, 1);
  }
  encoding->conventions = cas_conventions_read(json, object);
  if (cas_json_has(object, "target_notation"))
    encoding->target_notation =
        cas_notation_read(json, cas_json_object(json, object, "target_notation"));
  read_pictures(json, object, encoding);
  if (cas_json_has(object, "sequences"))
    read_sequences(json, cas_json_object(json, object, "sequences"), encoding);
  /* A run that lists no columns names no baselines either. */
  for (guint f = 0; encoding->columns->len == 0 && f < encoding->fields->len; f++) {
    CasField *field = &g_array_index(encoding->fields, CasField, f);
    field->is_open = field->categories && field->categories->len == 1;
  }
  return encoding;
}
