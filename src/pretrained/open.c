/* Finds the file that a name or a saved run stands for, or says how to get it. */
#include "pretrained/resnet.h"

#include "core/error.h"
#include "core/json.h"
#include "core/memory.h"
#include "pretrained/catalogue.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* A Wide ResNet-101 has 508 MB. */
#define MAX_FILE_BYTES 1000000000
#define MAX_CONFIG_BYTES 10000000
/* The contents, and their values as floats. */
#define MEMORY_PER_BYTE 3.0

/* A message is a clause. */
static GBytes *read_file(const char *path, gsize most, GError **error) {
  GStatBuf status;
  char *bytes = NULL;
  gsize size = 0;
  g_autofree char *limit = g_format_size(most);
  if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
    cas_error_set(error, CAS_ERROR_DATA, "%s", g_strerror(errno));
  else if (!S_ISREG(status.st_mode))
    cas_error_set(error, CAS_ERROR_DATA, _("it is not an ordinary file"));
  else if ((gsize)status.st_size > most)
    cas_error_set(error, CAS_ERROR_DATA, _("it is larger than the limit of %s"), limit);
  else if (!cas_memory_require(MEMORY_PER_BYTE * (double)status.st_size, NULL))
    cas_error_set(error, CAS_ERROR_DATA, _("there is not enough memory"));
  else if (g_file_get_contents(path, &bytes, &size, error))
    return g_bytes_new_take(bytes, size);
  return NULL;
}

/* Some of timm's variants, such as the anti-aliased ones, have a plain ResNet's tensors. Only the
 * description that comes with them from the hub can tell. */
static gboolean check_description(const char *path, GError **error) {
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *beside = g_build_filename(folder, "config.json", NULL);
  g_autoptr(GBytes) text =
      g_str_equal(name, "model.safetensors") ? read_file(beside, MAX_CONFIG_BYTES, NULL) : NULL;
  g_autoptr(JsonParser) parser = text ? cas_json_parse(text, NULL) : NULL;
  const char *architecture =
      cas_json_text(&(CasJsonReader){0}, parser ? cas_json_root(parser) : NULL, "architecture");
  return g_regex_match_simple("^$|(^|_)resnet\\d+(_2)?$", architecture, G_REGEX_CASELESS, 0) ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("it is not a plain ResNet: the config.json beside it says “%s”"), architecture);
}

/* With a `checksum`, any other file is a failure. */
static CasResnet *open_file(const char *path, const char *checksum, GError **error) {
  g_autoptr(GBytes) contents = read_file(path, MAX_FILE_BYTES, error);
  if (!contents)
    return NULL;
  g_autofree char *actual = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
  if (checksum && !g_str_equal(actual, checksum)) {
    cas_error_set(error, CAS_ERROR_DATA, _("it is damaged, or has been replaced by other weights"));
    return NULL;
  }
  g_autoptr(CasResnet) resnet = cas_resnet_parse(contents, error);
  if (!resnet || (!checksum && !check_description(path, error)))
    return NULL;
  resnet->checksum = g_steal_pointer(&actual);
  return g_steal_pointer(&resnet);
}

static CasResnet *open_pretrained(const CasPretrained *pretrained, GError **error) {
  g_autofree char *path = cas_pretrained_path(pretrained);
  g_autofree char *shown = g_filename_display_name(path);
  g_autofree char *size = g_format_size(pretrained->size);
  g_autoptr(GError) failure = NULL;
  CasResnet *resnet = open_file(path, pretrained->checksum, &failure);
  if (resnet) {
    resnet->name = g_strdup(pretrained->name);
    resnet->title = g_strdup(pretrained->title);
  } else if (g_file_test(path, G_FILE_TEST_EXISTS)) {
    cas_error_set(error, CAS_ERROR_WEIGHTS,
                  _("Cannot use the weights “%s”: %s. Download them again with “cascade-lab-cli "
                    "features fetch %s”."),
                  shown, failure->message, pretrained->name);
  } else {
    cas_error_set(
        error, CAS_ERROR_WEIGHTS,
        _("The weights of %s are needed, and are not on this computer. Download them (%s, "
          "licence %s) with “cascade-lab-cli features fetch %s”."),
        pretrained->title, size, pretrained->licence, pretrained->name);
  }
  return resnet;
}

static CasResnet *named_after(CasResnet *resnet, const char *path) {
  resnet->name = g_canonicalize_filename(path, NULL);
  resnet->title = g_filename_display_basename(path);
  return resnet;
}

static CasResnet *open_chosen(const char *path, GError **error) {
  g_autoptr(GError) failure = NULL;
  CasResnet *resnet = open_file(path, NULL, &failure);
  if (resnet)
    return named_after(resnet, path);
  g_autofree char *shown = g_filename_display_name(path);
  g_autofree char *names = cas_pretrained_names();
  if (!strpbrk(path, "./") && !g_file_test(path, G_FILE_TEST_EXISTS))
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("There is no pretrained network “%s”. Choose %s, or a safetensors file."),
                  shown, names);
  else
    cas_error_set(error, CAS_ERROR_DATA, _("Cannot use the weights “%s”: %s."), shown,
                  failure->message);
  return NULL;
}

/* A run may have come from another computer, where the file had another place. */
static CasResnet *open_remembered(const char *path, const char *checksum, GError **error) {
  g_autofree char *folder = cas_pretrained_folder();
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *copy = g_build_filename(folder, name, NULL);
  g_autoptr(GError) failure = NULL;
  CasResnet *resnet = cas_pretrained_find(path) ? NULL : open_file(path, checksum, &failure);
  if (resnet || (resnet = open_file(copy, checksum, NULL)))
    return named_after(resnet, path);
  const CasPretrained *pretrained = cas_pretrained_find(checksum);
  if (pretrained)
    return open_pretrained(pretrained, error);
  g_autofree char *shown = g_filename_display_name(path);
  g_autofree char *shown_copy = g_filename_display_name(copy);
  cas_error_set(error, CAS_ERROR_WEIGHTS,
                _("Cannot use the weights “%s”: %s. The run needs the file that it was trained "
                  "with, whose SHA-256 is %s. Put it there, or at “%s”."),
                shown, failure ? failure->message : _("the run was trained with others"), checksum,
                shown_copy);
  return NULL;
}

CasResnet *cas_resnet_open(const char *name, const char *checksum, GError **error) {
  const CasPretrained *pretrained = cas_pretrained_find(name);
  if (pretrained && (!checksum || g_str_equal(checksum, pretrained->checksum)))
    return open_pretrained(pretrained, error);
  return checksum ? open_remembered(name, checksum, error) : open_chosen(name, error);
}
