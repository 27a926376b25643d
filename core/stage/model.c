/* A file is the magic, the format version as a little-endian 32-bit number, the MD5 of the rest
 * (against damage, not forgery), and a little-endian GVariant of BODY_TYPE. */
#include <agriseg/analysis.h>
#include <agriseg/context.h>
#include <agriseg/stage.h>

#include <gio/gio.h>

#include <string.h>

G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Kind, classes, credit, licence, payload. */
#define BODY_TYPE "(sasssv)"
#define MAGIC "agriseg-mdl\n"

typedef struct {
  char magic[sizeof MAGIC - 1];
  guint32 version;
  guint8 digest[16];
} Header;

static GSList *loaded_models;
static GRecMutex loaded_models_lock; /* a model that is freed may free one within it */

static Header
header_for (gconstpointer body, gsize size)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  Header header = { MAGIC, AGS_MODEL_FORMAT_VERSION };

  g_checksum_update (checksum, body, size);
  g_checksum_get_digest (checksum, header.digest, &(gsize){ sizeof header.digest });
  return header;
}

AgsModel *
ags_model_new (const AgsModelKind *kind, const char *const *classes, const char *credit,
    const char *licence, GVariant *payload, GError **error)
{
  g_autoptr (GVariant) body = g_variant_ref_sink (g_variant_new (
      "(s^asssv)", kind->name, classes, credit ? credit : "", licence ? licence : "", payload));
  Header header = header_for (g_variant_get_data (body), g_variant_get_size (body));
  GByteArray *file = g_byte_array_new ();

  g_byte_array_append (file, (const guint8 *) &header, sizeof header);
  g_byte_array_append (file, g_variant_get_data (body), g_variant_get_size (body));

  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (file);

  return ags_model_from_bytes (kind, bytes, error);
}

static GVariant *
read_body (GBytes *bytes, GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  Header header;

  if (size < sizeof header || memcmp (data, MAGIC, sizeof header.magic) != 0) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "not an agriseg model");
    return NULL;
  }
  memcpy (&header, data, sizeof header);
  if (header.version > AGS_MODEL_FORMAT_VERSION) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        "the model has format version %u, and this agriseg reads up to %d: upgrade agriseg",
        header.version, AGS_MODEL_FORMAT_VERSION);
    return NULL;
  }

  Header expected = header_for (data + sizeof header, size - sizeof header);

  if (memcmp (&header, &expected, sizeof header) != 0) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        "the model is truncated or damaged: its checksum does not match");
    return NULL;
  }

  g_autoptr (GBytes) body = g_bytes_new_from_bytes (bytes, sizeof header, size - sizeof header);

  return g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (BODY_TYPE), body, FALSE));
}

static AgsModel *
from_foreign_bytes (const AgsModelKind *kind, GBytes *bytes, GError **error)
{
  g_autoptr (AgsModel) model = g_atomic_rc_box_new0 (AgsModel);

  model->kind = kind;
  model->bytes = g_bytes_ref (bytes);
  model->compiled = kind->compile (model, error);
  return model->compiled ? g_steal_pointer (&model) : NULL;
}

AgsModel *
ags_model_from_bytes (const AgsModelKind *kind, GBytes *bytes, GError **error)
{
  if (kind->foreign)
    return from_foreign_bytes (kind, bytes, error);

  g_autoptr (GVariant) body = read_body (bytes, error);

  if (!body)
    return NULL;

  g_autoptr (AgsModel) model = g_atomic_rc_box_new0 (AgsModel);
  g_autofree char *kind_name = NULL;

  g_variant_get (body, "(s^asssv)", &kind_name, &model->classes, &model->credit, &model->licence,
      &model->payload);
  model->kind = kind;
  model->n_classes = g_strv_length (model->classes);
  model->bytes = g_bytes_ref (bytes);

  if (!g_str_equal (kind_name, kind->name))
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        "this is a %s model, where a %s model is needed; `%s` makes one", kind_name, kind->name,
        kind->trainer);
  else if (model->n_classes < 1 || model->n_classes > AGS_MAX_CLASSES)
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        "the model has %d classes, and must have 1 to %d", model->n_classes, AGS_MAX_CLASSES);
  else
    model->compiled = kind->compile (model, error);
  return model->compiled ? g_steal_pointer (&model) : NULL;
}

static AgsModel *
load_shared (const AgsModelKind *kind, GBytes *bytes, gboolean keep, GError **error)
{
  /* Streams that start together wait for one load. Those that are playing never take this lock. */
  static GMutex loading;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&loading);
  AgsModel *model = NULL;

  g_rec_mutex_lock (&loaded_models_lock);
  for (GSList *link = loaded_models; link && !model; link = link->next) {
    const AgsModel *loaded = link->data;

    if (loaded->kind == kind && g_bytes_equal (loaded->bytes, bytes))
      model = ags_model_ref (loaded);
  }
  g_rec_mutex_unlock (&loaded_models_lock);

  if (!model && (model = ags_model_from_bytes (kind, bytes, error))) {
    g_rec_mutex_lock (&loaded_models_lock);
    loaded_models = g_slist_prepend (loaded_models, keep ? ags_model_ref (model) : model);
    g_rec_mutex_unlock (&loaded_models_lock);
  }
  return model;
}

static GBytes *
read_file (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info = g_file_query_info (
      file, G_FILE_ATTRIBUTE_STANDARD_SIZE "," G_FILE_ATTRIBUTE_STANDARD_TYPE, 0, NULL, error);

  if (!info)
    return NULL;
  if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL, "not a regular file");
  else if (g_file_info_get_size (info) > AGS_MAX_MODEL_BYTES)
    g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT, "larger than the limit of %d MiB",
        AGS_MAX_MODEL_BYTES >> 20);
  else
    return g_file_load_bytes (file, NULL, NULL, error);
  return NULL;
}

AgsModel *
ags_model_load (const AgsModelKind *kind, const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = read_file (path, error);
  AgsModel *model = bytes ? load_shared (kind, bytes, FALSE, error) : NULL;

  if (!model) {
    g_autofree char *name = g_filename_display_name (path);

    g_prefix_error (error, "Cannot load the model %s: ", name);
  }
  return model;
}

AgsModel *
ags_model_load_bundled (const AgsModelKind *kind, const char *name, GError **error)
{
  g_autofree char *path = g_strconcat ("/agriseg/bundled/", name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, error);

  /* Kept for the process, since a stage that is given no model asks for it on every frame. */
  return bytes ? load_shared (kind, bytes, TRUE, error) : NULL;
}

gboolean
ags_model_save (const AgsModel *model, const char *path, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (model->bytes, &size);

  return g_file_set_contents (path, data, size, error);
}

AgsModel *
ags_model_ref (const AgsModel *model)
{
  return g_atomic_rc_box_acquire ((AgsModel *) model);
}

static void
model_clear (gpointer data)
{
  AgsModel *model = data;

  loaded_models = g_slist_remove (loaded_models, model);
  g_clear_pointer (&model->compiled, model->kind->free);
  g_strfreev (model->classes);
  g_free (model->credit);
  g_free (model->licence);
  g_clear_pointer (&model->payload, g_variant_unref);
  g_bytes_unref (model->bytes);
}

void
ags_model_unref (AgsModel *model)
{
  /* Under the lock, so that load_shared () never revives a model that is being freed. */
  g_rec_mutex_lock (&loaded_models_lock);
  g_atomic_rc_box_release_full (model, model_clear);
  g_rec_mutex_unlock (&loaded_models_lock);
}
