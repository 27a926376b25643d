#include "cli/html.h"

static const char shared_style[] =
    ":root{color-scheme:light dark}"
    "body{font:15px/1.5 system-ui,sans-serif;max-width:72rem;margin:2rem auto;padding:0 1rem}"
    "h1,h2,h3{line-height:1.2}h2{margin-top:3rem}p,h2,figcaption{overflow-wrap:anywhere}"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:.4rem .8rem;text-align:right;border-bottom:1px solid #8886;white-space:nowrap}"
    "tr>:first-child{text-align:left;padding-left:0}"
    ".note{opacity:.75;font-size:.9em}figure{margin:0 0 1.2rem}";

void
html_begin (GString *out, const char *title, const char *style)
{
  g_string_append_printf (out,
      "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>"
      "<meta name=viewport content=\"width=device-width,initial-scale=1\"><style>%s%s</style>\n",
      shared_style, style);
  html_append (out, "<title>%s</title>\n<h1>%s</h1>\n", title, title);
}

void
html_append (GString *out, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);
  g_string_append (out, text);
}

void
html_append_picture_url (GString *out, GBytes *file, const char *type)
{
  g_autofree char *base64 =
      g_base64_encode (g_bytes_get_data (file, NULL), g_bytes_get_size (file));

  g_string_append_printf (out, "data:image/%s;base64,", type);
  g_string_append (out, base64);
}
