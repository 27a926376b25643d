/* Reads the input as a trial's plan, joins it to a few pictures, and reads every cell. */
#include "fuzzer.h"
#include "trial/plan.h"

static void
join (const char *path, size_t size)
{
  Input pictures[] = {
    { .source = "/trial/a/1.jpg", .path = "/trial/a/1.jpg", .subfolder = "/a" },
    { .source = "/trial/a/2.jpg", .path = "/trial/a/2.jpg", .subfolder = "/a" },
    { .source = "/trial/b/1.jpg", .path = "/trial/b/1.jpg", .subfolder = "/b" },
  };
  g_autoptr (GArray) inputs = g_array_new (FALSE, FALSE, sizeof (Input));
  g_autoptr (GError) error = NULL;
  Plan *plan = plan_join (path, g_array_append_vals (inputs, pictures, 2 + size % 2), &error);

  g_assert (!plan != !error);
  if (!plan)
    return;
  for (guint column = 0; column < plan_count_columns (plan); column++) {
    g_assert (g_utf8_validate (plan_column_name (plan, column), -1, NULL));
    for (guint i = 0; i < inputs->len; i++)
      g_assert (
          !plan_cell (plan, i, column) || g_utf8_validate (plan_cell (plan, i, column), -1, NULL));
  }
  plan_find_column (plan, "treatment");
  plan_free (plan);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  return fuzz_as_file (data, size, join);
}
