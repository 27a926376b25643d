/* Where an annotation tool's export keeps its pictures and their labels. */
#pragma once

#include "labels/data-yaml.h"
#include "labels/labels.h"

/* Pictures of one folder. */
typedef struct {
  Split split;
  char *folder;
  GPtrArray *pictures; /* empty if the export was made without them */
  char *labels; /* a folder, or one file for all the pictures */
} ExportPart;

/* Whether @path is a data.yaml, or a folder that is laid out as an export. */
gboolean path_is_export (const char *path);

/* The ExportParts that @options ask for, of the export that they give as labels. */
GArray *export_parts (const LabelOptions *options, GError **error);
