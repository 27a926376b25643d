/* What the INPUT arguments stand for. */
#pragma once

#include <agriseg/record.h>

typedef enum {
  INPUT_PICTURE,
  INPUT_VIDEO, /* also a stream or a camera */
} InputKind;

typedef struct {
  InputKind kind;
  char *source; /* as given, but for a login */
  char *path, *uri; /* one of them; a file has a path however it was given */
  int copy; /* above 1 when an earlier input has its stem: its outputs are named STEM-COPY */
  char *subfolder; /* within each folder of outputs; NULL for none */
  char *folder; /* its cell in that column, in UTF-8; NULL without --recursive */
  AgsColumn *columns; /* for its records; the texts are borrowed */
} Input;

typedef struct {
  gboolean recursive;
  const char *outputs[3]; /* folders that the run writes in; any may be NULL */
} Search;

/* An array of Input, with folders opened. What is missing is named with cli_fail (). */
GArray *inputs_expand (char **arguments, const Search *search);

/* The same for @paths that have been found already, by --recursive under @top if that is set. */
GArray *inputs_of_pictures (const GPtrArray *paths, const char *top);

gboolean inputs_include_video (const GArray *inputs);

char *input_uri (const Input *input);

/* What its outputs are called, without an extension. */
char *input_stem (const Input *input);

/* Gives inputs that share a stem and a subfolder, in any case of letters, their copy numbers, and
 * says so. */
void inputs_tell_apart (GArray *inputs);
