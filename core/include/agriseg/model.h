/* The one file format for trained models: a checksummed GVariant with the class names, the credit
 * and licence of the training data, and a payload that belongs to the model's kind. A loaded model
 * is immutable, and safe to share between threads. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define AGS_MODEL_FORMAT_VERSION 1
#define AGS_MAX_MODEL_BYTES (256 << 20)

typedef struct _AgsModel AgsModel;

typedef struct {
  const char *name; /* stored in the file */
  const char *trainer; /* the command that makes one, for error messages */
  /* Checks the untrusted payload and returns what prediction needs, or fails with
   * AGS_ERROR_BAD_MODEL. */
  gpointer (*compile) (const AgsModel *model, GError **error);
  GDestroyNotify free;
  /* The file is in another program's format: compile () reads the model's bytes, and the model has
   * no classes, credit, licence or payload. */
  gboolean foreign;
} AgsModelKind;

struct _AgsModel {
  const AgsModelKind *kind;
  GStrv classes;
  int n_classes;
  char *credit, *licence;
  GVariant *payload; /* the feature recipe and the weights */
  gpointer compiled;
  GBytes *bytes; /* the file */
};

/* Consumes a floating @payload. @credit and @licence may be NULL. */
AgsModel *ags_model_new (const AgsModelKind *kind, const char *const *classes, const char *credit,
    const char *licence, GVariant *payload, GError **error);

AgsModel *ags_model_from_bytes (const AgsModelKind *kind, GBytes *bytes, GError **error);

/* Callers that load the same bytes get the same model. */
AgsModel *ags_model_load (const AgsModelKind *kind, const char *path, GError **error);

/* A model built into the library, by its file name in core/methods/bundled. */
AgsModel *ags_model_load_bundled (const AgsModelKind *kind, const char *name, GError **error);

/* Replaces @path atomically. */
gboolean ags_model_save (const AgsModel *model, const char *path, GError **error);

AgsModel *ags_model_ref (const AgsModel *model);
void ags_model_unref (AgsModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsModel, ags_model_unref)

G_END_DECLS
