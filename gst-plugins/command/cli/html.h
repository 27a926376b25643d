/* Self-contained pages, in which users' text stays text. */
#pragma once

#include <glib.h>

/* Starts a page and its heading. @style follows the rules that all the pages share. */
void html_begin (GString *out, const char *title, const char *style);

/* The arguments are escaped, and the @format is not. They must be UTF-8, as from cli_printable ().
 */
void html_append (GString *out, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A data: URL of the picture @file, whose @type is such as "png". */
void html_append_picture_url (GString *out, GBytes *file, const char *type);
