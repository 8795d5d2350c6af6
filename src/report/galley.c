#include "report/galley.h"

#include "core/error.h"

#define BODY 13.0
#define SMALL 11.0
#define TABLE_TEXT 11.5
#define LEAST_TABLE_TEXT 9.0
#define LEADING 1.38
#define CELL_PADDING 5.0
#define MAX_CELL_LINES 12
#define MAX_COLUMN_SHARE 0.3
#define MAX_TERM_WIDTH 150.0
/* A table of no more rows than this is kept on one page. */
#define SHORT_TABLE 14

static const CasColour ink = {0.11, 0.11, 0.125};
static const CasColour muted = {0.36, 0.36, 0.39};
static const CasColour rule = {0.85, 0.85, 0.86};
static const CasColour shade = {0.96, 0.96, 0.968};

typedef struct {
  const CasDocument *document;
  PangoContext *context;
  double width;
  GArray *strips;
} Galley;

typedef struct {
  double size;
  const CasColour *colour; /* NULL for ink */
  gboolean bold;
  gboolean is_code;
} Type;

static void clear_mark(gpointer mark) {
  g_clear_object(&((CasMark *)mark)->layout);
}

static void clear_strip(gpointer strip) {
  g_array_unref(((CasStrip *)strip)->marks);
}

static CasStrip *strip_at(const Galley *galley, guint index) {
  return &g_array_index(galley->strips, CasStrip, index);
}

/* The pointer holds until the next is added. */
static CasStrip *add_strip(Galley *galley, double gap, double height, gboolean keeps_next) {
  CasStrip strip = {gap, height, keeps_next, -1,
                    .marks = g_array_new(FALSE, FALSE, sizeof(CasMark))};
  g_array_set_clear_func(strip.marks, clear_mark);
  g_array_append_val(galley->strips, strip);
  return strip_at(galley, galley->strips->len - 1);
}

/* Behind what the strip has. */
static void add_box(CasStrip *strip, CasRect area, CasColour colour) {
  g_array_prepend_vals(strip->marks, &(CasMark){area, .colour = colour}, 1);
}

/* A width of 0 wraps nothing. What is copied from the page must be the text as it was given, so
 * there are no ligatures and no added hyphens. */
static PangoLayout *set_text(const Galley *galley, const char *text, Type type, double width) {
  PangoLayout *layout = pango_layout_new(galley->context);
  PangoAttrList *attributes = pango_attr_list_new();
  pango_attr_list_insert(
      attributes,
      pango_attr_family_new(type.is_code ? "DejaVu Sans Mono, Monospace" : "Cantarell, Sans"));
  pango_attr_list_insert(attributes,
                         pango_attr_size_new_absolute(pango_units_from_double(type.size)));
  pango_attr_list_insert(
      attributes, pango_attr_weight_new(type.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
  pango_attr_list_insert(attributes, pango_attr_font_features_new("liga 0, calt 0"));
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  pango_layout_set_attributes(layout, attributes);
  pango_attr_list_unref(attributes);
  pango_layout_set_auto_dir(layout, FALSE);
  pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width(layout, width > 0 ? pango_units_from_double(width) : -1);
  pango_layout_set_text(layout, text, -1);
  return layout;
}

static double line_width(PangoLayout *layout, int line) {
  PangoRectangle box;
  pango_layout_line_get_extents(pango_layout_get_line_readonly(layout, line), NULL, &box);
  return pango_units_to_double(box.width);
}

static double text_width(const Galley *galley, const char *text, Type type) {
  g_autoptr(PangoLayout) layout = set_text(galley, text, type, 0);
  return line_width(layout, 0) + 0.5;
}

static void add_line(CasStrip *strip, PangoLayout *layout, int line, Type type, double x,
                     double top) {
  CasMark mark = {{.x = x, .y = top + 1.03 * type.size},
                  type.colour ? *type.colour : ink,
                  g_object_ref(layout),
                  .line = line};
  g_array_append_val(strip->marks, mark);
}

/* All of its lines in one strip, which grows to hold them. */
static void add_lines(CasStrip *strip, PangoLayout *layout, Type type, CasRect box,
                      gboolean to_right) {
  int count = MIN(pango_layout_get_line_count(layout), MAX_CELL_LINES);
  for (int line = 0; line < count; line++)
    add_line(strip, layout, line, type,
             to_right ? box.x + box.width - line_width(layout, line) : box.x,
             box.y + line * LEADING * type.size);
  strip->height = fmax(strip->height, box.y + count * LEADING * type.size);
}

/* A strip for each line, with none left alone on a page. Returns the index of the first. */
static guint add_paragraph(Galley *galley, const char *text, Type type, double gap, double left,
                           double right) {
  g_autoptr(PangoLayout) layout = set_text(galley, text, type, galley->width - left - right);
  int count = pango_layout_get_line_count(layout);
  for (int line = 0; line < count; line++)
    add_line(add_strip(galley, line == 0 ? gap : 0, LEADING * type.size,
                       count > 1 && (line == 0 || line == count - 2)),
             layout, line, type, left, 0);
  return galley->strips->len - count;
}

static void keep_from(Galley *galley, guint first) {
  for (guint i = first; i < galley->strips->len; i++)
    strip_at(galley, i)->keeps_next = TRUE;
}

static void add_heading(Galley *galley, const char *text, gboolean is_minor) {
  double gap = galley->document->is_one_page ? 9 : is_minor ? 13 : 20;
  guint first = add_paragraph(galley, text, (Type){is_minor ? 13.5 : 17, .bold = TRUE}, gap, 0, 0);
  if (!is_minor) {
    strip_at(galley, first)->bookmark = text;
    add_box(add_strip(galley, 1, 1, TRUE), (CasRect){0, 0, galley->width, 0.8}, rule);
  }
  keep_from(galley, first);
}

/* With no `edge` it is code. */
static void add_panel(Galley *galley, const char *text, Type type, CasColour ground,
                      const CasColour *edge) {
  guint first = galley->strips->len;
  add_strip(galley, edge ? 14 : 8, 7, TRUE);
  add_paragraph(galley, text, type, 0, 14, 10);
  keep_from(galley, first);
  add_strip(galley, 0, 7, FALSE);
  for (guint i = first; i < galley->strips->len; i++) {
    CasStrip *strip = strip_at(galley, i);
    /* Each reaches up into the last, or a viewer would show seams. */
    CasRect box = {0, i > first ? -0.7 : 0, 4, strip->height + (i > first ? 0.7 : 0)};
    if (edge)
      add_box(strip, box, *edge);
    box.width = galley->width;
    add_box(strip, box, ground);
  }
}

static void add_answer(Galley *galley, const char *text) {
  CasColour edge = galley->document->greyscale ? muted : (CasColour){0, 0.447, 0.698};
  add_panel(galley, text, (Type){.size = 14}, cas_colour_mix((CasColour){1, 1, 1}, edge, 0.07),
            &edge);
}

static void add_items(Galley *galley, const CasBlock *block) {
  gboolean are_bullets = block->kind == CAS_BLOCK_BULLETS;
  Type type = {.size = are_bullets && !galley->document->is_one_page ? BODY : BODY - 1};
  for (guint i = 0; i < block->texts->len; i++) {
    guint first = add_paragraph(galley, block->texts->pdata[i], type, i == 0 ? 7 : 3,
                                are_bullets ? 16 : 24, 0);
    g_autofree char *sign = are_bullets ? g_strdup("•") : g_strdup_printf("%u.", i + 1);
    g_autoptr(PangoLayout) layout = set_text(galley, sign, type, 0);
    CasStrip *strip = strip_at(galley, first);
    add_line(strip, layout, 0, type, 3, 0);
    /* Text is selected in the order in which it is drawn. */
    CasMark *marks = (CasMark *)strip->marks->data;
    CasMark item = marks[0];
    marks[0] = marks[1];
    marks[1] = item;
  }
}

static void add_facts(Galley *galley, const GPtrArray *texts) {
  const Type plain = {.size = TABLE_TEXT};
  const Type bold = {TABLE_TEXT, .bold = TRUE};
  double left = 0;
  for (guint i = 0; i < texts->len; i += 2)
    left = fmax(left, fmin(text_width(galley, texts->pdata[i], bold), MAX_TERM_WIDTH) + 12);
  for (guint i = 0; i + 1 < texts->len; i += 2) {
    g_autoptr(PangoLayout) term = set_text(galley, texts->pdata[i], bold, left - 12);
    g_autoptr(PangoLayout) text =
        set_text(galley, texts->pdata[i + 1], plain, galley->width - left);
    int count = MAX(pango_layout_get_line_count(term), pango_layout_get_line_count(text));
    for (int line = 0; line < count; line++) {
      CasStrip *strip =
          add_strip(galley,
                    line > 0 ? 0
                    : i == 0 ? 8
                             : 3,
                    LEADING * TABLE_TEXT, line < count - 1 && (count <= 5 || line < 2));
      if (line < pango_layout_get_line_count(term))
        add_line(strip, term, line, bold, 0, 0);
      if (line < pango_layout_get_line_count(text))
        add_line(strip, text, line, plain, left, 0);
    }
  }
}

/* Tight columns wrap their headers between words, and their very long cells. Returns the sum. */
static double measure_columns(const Galley *galley, const CasTextTable *table, double size,
                              gboolean is_tight, double *widths) {
  double total = 0;
  for (int column = 0; column < table->n_columns; column++) {
    g_auto(GStrv) words =
        g_strsplit(cas_text_table_cell(table, 0, column)->text, " ", is_tight ? -1 : 1);
    widths[column] = 0;
    for (char **word = words; *word; word++)
      widths[column] = fmax(widths[column], text_width(galley, *word, (Type){size, .bold = TRUE}));
    for (int row = 1; row < cas_text_table_rows(table); row++)
      widths[column] =
          fmax(widths[column], text_width(galley, cas_text_table_cell(table, row, column)->text,
                                          (Type){.size = size}));
    widths[column] = fmin(widths[column], is_tight ? MAX_COLUMN_SHARE * galley->width : INFINITY);
    widths[column] += 2 * CELL_PADDING;
    total += widths[column];
  }
  return total;
}

/* A table that is too wide first gets tight columns, then gets smaller type, and last wraps its
 * widest columns. Returns the size of the type. */
static double fit_columns(const Galley *galley, const CasTextTable *table, double *widths) {
  double size = TABLE_TEXT;
  double total = measure_columns(galley, table, size, FALSE, widths);
  if (total > galley->width)
    total = measure_columns(galley, table, size, TRUE, widths);
  if (total > galley->width) {
    double padding = 2 * CELL_PADDING * table->n_columns;
    size = fmax(0.99 * size * (galley->width - padding) / (total - padding), LEAST_TABLE_TEXT);
    total = measure_columns(galley, table, size, TRUE, widths);
  }
  for (int most = (int)galley->width; total > galley->width && most > 0; most--)
    for (int column = 0; column < table->n_columns; column++) {
      total -= fmax(widths[column] - most, 0);
      widths[column] = fmin(widths[column], most);
    }
  for (int column = 0; column < table->n_columns; column++)
    widths[column] += (galley->width - total) / table->n_columns;
  return size;
}

static void add_row(Galley *galley, const CasTextTable *table, int row, const double *widths,
                    double size) {
  int n_rows = cas_text_table_rows(table);
  gboolean is_last = row == n_rows - 1;
  CasStrip *strip = add_strip(galley, row == 0 ? 4 : 0, 0,
                              !is_last && (n_rows <= SHORT_TABLE || row < 3 || row >= n_rows - 3));
  Type type = {size, .bold = row == 0};
  double x = 0;
  for (int column = 0; column < table->n_columns; x += widths[column++]) {
    CasRect box = {x + CELL_PADDING, 2.5, fmax(widths[column] - 2 * CELL_PADDING, 1), 0};
    gboolean is_numeric = cas_text_table_is_numeric(table, column);
    /* Words that follow numbers need more room than the numbers' own padding. */
    double indent = !is_numeric && column > 0 ? fmin(CELL_PADDING, 0.6 * size) : 0;
    box.x += indent;
    g_autoptr(PangoLayout) layout =
        set_text(galley, cas_text_table_cell(table, row, column)->text, type, box.width);
    add_lines(strip, layout, type, box, is_numeric);
  }
  strip->height += 2.5;
  if (row == 0)
    add_box(strip, (CasRect){0, 0, galley->width, 1.1}, ink);
  if (row == 0 || is_last)
    add_box(strip, (CasRect){0, strip->height - 0.9, galley->width, is_last ? 1.1 : 0.7}, ink);
}

static void add_table(Galley *galley, const CasTextTable *table) {
  g_autofree double *widths = g_new0(double, table->n_columns);
  double size = fit_columns(galley, table, widths);
  keep_from(galley,
            add_paragraph(galley, table->title, (Type){TABLE_TEXT, .bold = TRUE}, 13, 0, 0));
  guint header = galley->strips->len;
  gboolean is_shaded = FALSE;
  for (int row = 0; row < cas_text_table_rows(table); row++) {
    add_row(galley, table, row, widths, size);
    CasStrip *strip = strip_at(galley, header + row);
    strip->header = row > 0 ? (int)header : -1;
    is_shaded ^= cas_row_starts_group(table, row);
    if (is_shaded)
      add_box(strip, (CasRect){0, 0, galley->width, strip->height}, shade);
  }
  strip_at(galley, galley->strips->len - 1)->keeps_next = table->notes->len > 0;
  for (guint i = 0; i < table->notes->len; i++)
    add_paragraph(galley, table->notes->pdata[i], (Type){SMALL, .colour = &muted}, i == 0 ? 5 : 2,
                  0, 0);
}

static void add_figures(Galley *galley, const CasBlock *block) {
  if (block->plates->len == 0)
    return;
  const Type type = {block->plates->len > 2 ? SMALL - 1 : SMALL, .colour = &muted};
  double width = cas_plate_width(block, galley->width);
  CasStrip *strip = add_strip(galley, 13, 0, FALSE);
  for (guint i = 0; i < block->plates->len; i++) {
    const CasPlate *plate = &g_array_index(block->plates, CasPlate, i);
    CasRect area = {i * (width + CAS_FIGURE_GAP), 0, width, block->height};
    g_array_append_vals(strip->marks,
                        &(CasMark){area, .plate = plate, .scale = cas_plate_scale(block)}, 1);
    g_autofree char *caption =
        g_strjoin(" ", plate->title, plate->figure->help ? _(plate->figure->help) : NULL, NULL);
    g_autoptr(PangoLayout) layout = set_text(galley, caption, type, width);
    PangoAttribute *bold = pango_attr_weight_new(PANGO_WEIGHT_BOLD);
    bold->end_index = strlen(plate->title);
    pango_attr_list_change(pango_layout_get_attributes(layout), bold);
    area.y = block->height + 2;
    add_lines(strip, layout, type, area, FALSE);
  }
}

static void add_block(Galley *galley, const CasBlock *block) {
  const char *text = block->kind < CAS_BLOCK_BULLETS ? block->texts->pdata[0] : NULL;
  switch (block->kind) {
  case CAS_BLOCK_ANSWER:
    add_answer(galley, text);
    break;
  case CAS_BLOCK_HEADING:
  case CAS_BLOCK_SUBHEADING:
    add_heading(galley, text, block->kind == CAS_BLOCK_SUBHEADING);
    break;
  case CAS_BLOCK_PARAGRAPH:
    add_paragraph(galley, text, (Type){.size = BODY}, 7, 0, 0);
    break;
  case CAS_BLOCK_SMALL_PRINT:
    add_paragraph(galley, text, (Type){SMALL, .colour = &muted}, 4, 0, 0);
    break;
  case CAS_BLOCK_CODE:
    keep_from(galley, galley->strips->len - 1);
    add_panel(galley, text, (Type){11.5, .is_code = TRUE}, shade, NULL);
    break;
  case CAS_BLOCK_BULLETS:
  case CAS_BLOCK_REFERENCES:
    add_items(galley, block);
    break;
  case CAS_BLOCK_FACTS:
    add_facts(galley, block->texts);
    break;
  case CAS_BLOCK_TABLE:
    add_table(galley, block->table);
    break;
  case CAS_BLOCK_FIGURES:
    add_figures(galley, block);
    break;
  }
}

GArray *cas_galley_new(const CasDocument *document, PangoContext *context, double width) {
  Galley galley = {document, context, width, g_array_new(FALSE, FALSE, sizeof(CasStrip))};
  g_array_set_clear_func(galley.strips, clear_strip);
  add_paragraph(&galley, document->title, (Type){23, .bold = TRUE}, 0, 0, 0);
  add_paragraph(&galley, document->subtitle, (Type){BODY, .colour = &muted}, 2, 0, 0);
  for (guint i = 0; i < document->blocks->len; i++)
    add_block(&galley, cas_document_block(document, i));
  return galley.strips;
}
