#include "labels/text.h"

#include "cli/cli.h"
#include "cli/files.h"

#include <math.h>

char *
text_decode (GBytes *file, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (file, &size);
  gboolean is_utf16 = size >= 2 && (!memcmp (data, "\xff\xfe", 2) || !memcmp (data, "\xfe\xff", 2));
  g_autofree char *converted = NULL;

  if (is_utf16 &&
      !(data = converted = g_convert (data, size, "UTF-8", "UTF-16", NULL, &size, error)))
    return NULL;
  if (size && memchr (data, 0, size)) {
    bad_data (error, "It is not a text file: save it as UTF-8");
    return NULL;
  }

  char *text = g_malloc (size + 1), *end = text;

  for (gsize i = size >= 3 && !memcmp (data, "\xef\xbb\xbf", 3) ? 3 : 0; i < size; i++)
    if (data[i] != '\n' || i == 0 || data[i - 1] != '\r')
      *end++ = data[i] == '\r' ? '\n' : data[i];
  *end = '\0';
  return text;
}

char *
text_load (const char *path, GError **error)
{
  g_autoptr (GBytes) file = read_file (path, error);

  return file ? text_decode (file, error) : NULL;
}

char *
find_in_folder (const char *folder, const char *const *names)
{
  for (; *names; names++) {
    g_autofree char *path = g_build_filename (folder, *names, NULL);

    if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer (&path);
  }
  return NULL;
}

gboolean
number_parse (const char *text, double *number)
{
  char *end;

  *number = g_ascii_strtod (text, &end);
  return end != text && *end == '\0' && isfinite (*number);
}
