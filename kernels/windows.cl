/* What a pretrained network needs besides products. A work-group has one window. */

typedef struct {
  const global float *picture;
  int left, top;
} Window;

ALWAYS_INLINE void find_window(Window *window, const CasWindows *windows,
                               const global float *pictures) {
  int number = (int)get_group_id(0);
  size_t picture = number / windows->across / windows->down;
  window->picture = pictures + picture * windows->height * windows->width * windows->channels;
  window->left = number % windows->across * windows->stride - windows->size / 2;
  window->top = number / windows->across % windows->down * windows->stride - windows->size / 2;
}

/* Lays each window out as a row, with zeros past the edges, so that a convolution is a product. */
ROW_KERNEL void unfold_windows(CasWindows windows, const global float *pictures,
                               global float *rows) {
  Window window;
  find_window(&window, &windows, pictures);
  int line = windows.width * windows.channels;
  int span = windows.size * windows.channels;
  global float *to = rows + get_group_id(0) * windows.size * span;
  for (int y = window.top; y < window.top + windows.size; y++, to += span)
    for (int i = ROW_ITEM; i < span; i += ROW_ITEMS) {
      int at = window.left * windows.channels + i;
      int is_inside = y >= 0 && y < windows.height && at >= 0 && at < line;
      to[i] = is_inside ? window.picture[(size_t)y * line + at] : 0.0f;
    }
}

ROW_KERNEL void pool_windows(CasWindows windows, const global float *pictures, global float *rows) {
  Window window;
  find_window(&window, &windows, pictures);
  EACH_STRIP (i, windows.channels) {
    Vec largest = -INFINITY;
    for (int y = max(window.top, 0); y < min(window.top + windows.size, windows.height); y++)
      for (int x = max(window.left, 0); x < min(window.left + windows.size, windows.width); x++) {
        size_t at = ((size_t)y * windows.width + x) * windows.channels + i;
        largest = larger(largest, load_part(window.picture + at, windows.channels - i));
      }
    store_part(largest, rows + get_group_id(0) * windows.channels + i, windows.channels - i);
  }
}

/* A `least` of 0 makes it a ReLU. */
ROW_KERNEL void add_biases(global float *rows, const global float *biases, int n_columns,
                           float least) {
  global float *row = rows + get_group_id(0) * n_columns;
  EACH_STRIP (i, n_columns) {
    Vec sums = load_part(row + i, n_columns - i) + load_part(biases + i, n_columns - i);
    store_part(larger((Vec)(least), sums), row + i, n_columns - i);
  }
}
