/* The names that files beside the labels give to class numbers and mask colours. */
#pragma once

#include "labels/labels.h"

typedef struct {
  char *file; /* that gave them, or NULL */
  GPtrArray *names; /* in order; NULL where a number is skipped */
  GArray *keys; /* of guint32: each name's value in the masks; empty if the file has none */
  gboolean is_yaml, has_key_points;
} Names;

Names *names_new (void);
void names_free (Names *names);

/* Looks in the folder of label files @folder and just above it. No names is no error. */
Names *names_find (
    const LabelOptions *options, const char *folder, gboolean for_masks, GError **error);

/* CVAT's labelmap.txt, or Roboflow's _classes.csv. Errors do not name the file. */
gboolean names_read_label_map (Names *names, const char *text, GError **error);

/* Appends the words of @text that are not blank. */
void names_read_list (Names *names, const char *text, const char *separator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Names, names_free)
