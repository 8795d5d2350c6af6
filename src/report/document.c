#include "report/document.h"

#include "core/error.h"
#include "study/wording.h"

static void clear_plate(gpointer data) {
  CasPlate *plate = data;
  cas_scene_release(&plate->scene);
  g_free(plate->title);
}

static void clear_block(gpointer data) {
  CasBlock *block = data;
  g_clear_pointer(&block->texts, g_ptr_array_unref);
  g_clear_pointer(&block->table, cas_text_table_free);
  g_clear_pointer(&block->plates, g_array_unref);
}

CasDocument *cas_document_new(const char *title, const char *subtitle, gboolean greyscale) {
  CasDocument *document = g_new(CasDocument, 1);
  *document = (CasDocument){g_strdup(title), g_strdup(subtitle), greyscale,
                            .blocks = g_array_new(FALSE, FALSE, sizeof(CasBlock))};
  g_array_set_clear_func(document->blocks, clear_block);
  return document;
}

void cas_document_free(CasDocument *document) {
  g_free(document->title);
  g_free(document->subtitle);
  g_array_unref(document->blocks);
  g_free(document);
}

void cas_document_add(CasDocument *document, CasBlockKind kind, const char *text) {
  GPtrArray *texts = cas_sentences_new();
  if (text && *text)
    g_ptr_array_add(texts, g_strdup(text));
  cas_document_take_list(document, kind, texts);
}

void cas_document_take_list(CasDocument *document, CasBlockKind kind, GPtrArray *texts) {
  CasBlock block = {kind, .texts = texts};
  if (texts->len > 0)
    g_array_append_val(document->blocks, block);
  else
    g_ptr_array_unref(texts);
}

void cas_drop_column(CasTextTable *table, int column) {
  for (int row = cas_text_table_rows(table) - 1; row >= 0; row--)
    g_array_remove_index(table->cells, row * table->n_columns + column);
  table->n_columns--;
}

void cas_drop_blank_column(CasTextTable *table, int column, const char *blank) {
  for (int row = 1; row < cas_text_table_rows(table); row++) {
    const char *text = cas_text_table_cell(table, row, column)->text;
    if (*text && !g_str_equal(text, blank))
      return;
  }
  cas_drop_column(table, column);
}

void cas_document_take_table(CasDocument *document, CasTextTable *table) {
  if (!table)
    return;
  if (cas_text_table_rows(table) < 2) {
    cas_text_table_free(table);
    return;
  }
  for (int column = table->n_columns - 1; column > 0; column--)
    cas_drop_blank_column(table, column, "");
  g_autofree char *title = table->title;
  table->title = document->is_one_page
                     ? g_strdup(title)
                     : g_strdup_printf(_("Table %d. %s"), ++document->n_tables, title);
  g_array_append_vals(document->blocks, &(CasBlock){CAS_BLOCK_TABLE, .table = table}, 1);
}

void cas_document_begin_figures(CasDocument *document, double height) {
  CasBlock block = {CAS_BLOCK_FIGURES, .plates = g_array_new(FALSE, FALSE, sizeof(CasPlate)),
                    .height = height};
  g_array_set_clear_func(block.plates, clear_plate);
  g_array_append_val(document->blocks, block);
}

void cas_document_add_figure(CasDocument *document, const CasFigure *figure,
                             const CasScene *scene) {
  g_autofree char *title = cas_scene_title(figure, scene);
  CasPlate plate = {figure, cas_scene_hold(scene),
                    document->is_one_page
                        ? g_strdup_printf(_("%s."), cas_figure_title(figure, scene->run->setup))
                        : g_strdup_printf(_("Figure %d. %s."), ++document->n_figures, title)};
  g_array_append_val(cas_document_block(document, document->blocks->len - 1)->plates, plate);
}

gboolean cas_row_starts_group(const CasTextTable *table, int row) {
  return row > 1 && !g_str_equal(cas_text_table_cell(table, row, 0)->text,
                                 cas_text_table_cell(table, row - 1, 0)->text);
}

double cas_plate_width(const CasBlock *block, double text_width) {
  return (text_width + CAS_FIGURE_GAP) / block->plates->len - CAS_FIGURE_GAP;
}

double cas_plate_scale(const CasBlock *block) {
  return block->plates->len > 2 ? 0.68 : block->plates->len == 2 ? 0.85 : 0.95;
}
