#include "figures/memo.h"

typedef struct {
  CasMemoKey key; /* it holds the network and setup, so that no other can take their addresses */
  gpointer value;
  GDestroyNotify free;
  gboolean is_used;
} Memo;

static void clear_memo(gpointer data) {
  Memo *memo = data;
  memo->free(memo->value);
  if (memo->key.network)
    cas_network_unref((CasNetwork *)memo->key.network);
  if (memo->key.setup)
    cas_setup_unref((CasSetup *)memo->key.setup);
}

GArray *cas_memos_new(void) {
  GArray *memos = g_array_new(FALSE, FALSE, sizeof(Memo));
  g_array_set_clear_func(memos, clear_memo);
  return memos;
}

gpointer cas_memo_find(CasCanvas *canvas, CasMemoKey key) {
  for (guint i = 0; canvas->memos && i < canvas->memos->len; i++) {
    Memo *memo = &g_array_index(canvas->memos, Memo, i);
    if (memo->key.network == key.network && memo->key.index == key.index &&
        memo->key.setup == key.setup && memo->key.first == key.first &&
        memo->key.count == key.count && g_str_equal(memo->key.subject, key.subject)) {
      memo->is_used = TRUE;
      return memo->value;
    }
  }
  return NULL;
}

gpointer cas_memo_keep(CasCanvas *canvas, CasMemoKey key, gpointer value, GDestroyNotify free) {
  if (!canvas->memos)
    canvas->memos = cas_memos_new();
  if (key.network)
    cas_network_ref((CasNetwork *)key.network);
  if (key.setup)
    cas_setup_ref((CasSetup *)key.setup);
  g_array_append_vals(canvas->memos, &(Memo){key, value, free, TRUE}, 1);
  return value;
}

void cas_memos_sweep(GArray *memos) {
  for (guint i = memos->len; i-- > 0;)
    if (g_array_index(memos, Memo, i).is_used)
      g_array_index(memos, Memo, i).is_used = FALSE;
    else
      g_array_remove_index_fast(memos, i);
}
