#include "data/image-size.h"

#include "core/error.h"

static gboolean parse_count(const char *text, int *count) {
  gint64 number = 0;
  gboolean valid = g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL);
  *count = (int)number;
  return valid;
}

gboolean cas_image_size_parse(const char *text, CasImageShape *shape, GError **error) {
  g_autofree char *valid = g_strstrip(g_utf8_make_valid(text, -1));
  g_auto(GStrv) sizes = g_regex_split_simple("\\s*[xX×]\\s*", valid, 0, 0);
  guint count = g_strv_length(sizes);
  return (count >= 2 && count <= 3 && parse_count(sizes[0], &shape->width) &&
          parse_count(sizes[1], &shape->height) &&
          (count == 2 || (parse_count(sizes[2], &shape->channels) &&
                          (shape->channels == 1 || shape->channels == 3)))) ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("The size of pictures (--image-size) is a width and a height, such as 32x32, "
                    "not “%s”."),
                  valid);
}
