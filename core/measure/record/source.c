#include <agriseg/record.h>

#include <string.h>

char *
ags_source_without_login (const char *source)
{
  if (!source || !strchr (source, '@'))
    return g_strdup (source);

  g_autoptr (GRegex) login = g_regex_new ("^([a-zA-Z][-+.\\w]*://)[^/]*@", G_REGEX_RAW, 0, NULL);

  return g_regex_replace (login, source, -1, 0, "\\1", 0, NULL);
}
