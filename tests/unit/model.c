#include <agriseg/context.h>
#include <agriseg/stage.h>

#include <glib/gstdio.h>

#include <string.h>

static gpointer
compile_text (const AgsModel *model, GError **error)
{
  return g_variant_dup_string (model->payload, NULL);
}

static const AgsModelKind note = { "note", "write", compile_text, g_free };
static const AgsModelKind letter = { "letter", "post", compile_text, g_free };

static AgsModel *
new_note (void)
{
  return ags_model_new (&note, (const char *[]){ "rust", "=\"黑\"", NULL }, "Credit", "MIT",
      g_variant_new_string ("weights"), NULL);
}

static void
assert_refused (const AgsModelKind *kind, const guint8 *data, gsize size, const char *reason)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;

  g_assert_null (ags_model_from_bytes (kind, bytes, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL);
  g_assert_nonnull (strstr (error->message, reason));
}

static void
test_saved_model_loads_whole_and_is_shared (void)
{
  g_autoptr (AgsModel) saved = new_note ();
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_assert_true (ags_model_save (saved, path, NULL));

  g_autoptr (AgsModel) first = ags_model_load (&note, path, NULL);
  g_autoptr (AgsModel) second = ags_model_load (&note, path, NULL);

  g_unlink (path);
  g_assert_true (first == second);
  g_assert_cmpstrv (first->classes, saved->classes);
  g_assert_cmpstr (first->credit, ==, "Credit");
  g_assert_cmpstr (first->licence, ==, "MIT");
  g_assert_cmpstr (first->compiled, ==, "weights");
}

static void
test_damage_is_refused (void)
{
  g_autoptr (AgsModel) model = new_note ();
  gsize size = g_bytes_get_size (model->bytes);
  g_autofree guint8 *data = g_memdup2 (g_bytes_get_data (model->bytes, NULL), size);

  assert_refused (&letter, data, size, "a note model, where a letter model is needed");
  for (gsize i = 0; i < size; i++) {
    assert_refused (&note, data, i, "model");
    data[i] ^= 0x10;
    assert_refused (&note, data, size, i < 12 ? "not an agriseg" : i < 16 ? "upgrade" : "damaged");
    data[i] ^= 0x10;
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/model/round-trip", test_saved_model_loads_whole_and_is_shared);
  g_test_add_func ("/model/damage", test_damage_is_refused);
  return g_test_run ();
}
