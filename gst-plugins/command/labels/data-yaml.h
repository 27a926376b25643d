/* The data.yaml of an Ultralytics or Roboflow export. */
#pragma once

#include <glib.h>

typedef enum {
  SPLIT_TRAIN,
  SPLIT_VALIDATION,
  SPLIT_TEST,
  N_SPLITS,
} Split;

typedef struct {
  char *file;
  char *root; /* its `path`, or NULL */
  GPtrArray *splits[N_SPLITS]; /* folders of pictures, or files that list them */
  GPtrArray *names; /* by class number; NULL where it skips one */
  gboolean has_key_points;
} DataYaml;

/* Errors do not name the file. */
DataYaml *data_yaml_parse (const char *text, GError **error);
DataYaml *data_yaml_load (const char *path, GError **error);
void data_yaml_free (DataYaml *yaml);

/* The YAML file that @path is, or that the folder @path holds; or NULL. */
char *data_yaml_find (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DataYaml, data_yaml_free)
